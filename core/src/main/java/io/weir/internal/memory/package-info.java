/** Paged memory under a cap, and the structures built from it. */
@NullMarked
package io.weir.internal.memory;

import org.jspecify.annotations.NullMarked;
