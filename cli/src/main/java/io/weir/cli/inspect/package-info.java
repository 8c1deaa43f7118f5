/** {@code weir inspect}. */
@NullMarked
package io.weir.cli.inspect;

import org.jspecify.annotations.NullMarked;
