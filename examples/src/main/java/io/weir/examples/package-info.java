/** Small programs that the docs quote. */
@NullMarked
package io.weir.examples;

import org.jspecify.annotations.NullMarked;
