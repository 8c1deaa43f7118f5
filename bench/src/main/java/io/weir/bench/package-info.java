/** The benchmark lab. Nothing here is API. */
@NullMarked
package io.weir.bench;

import org.jspecify.annotations.NullMarked;
