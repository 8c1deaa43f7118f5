/** The reorder operator. */
@NullMarked
package io.weir.internal.reorder;

import org.jspecify.annotations.NullMarked;
