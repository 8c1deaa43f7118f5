/** A spill in memory-mapped Chronicle Maps. */
@NullMarked
package io.weir.spill;

import org.jspecify.annotations.NullMarked;
