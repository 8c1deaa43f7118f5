/** The arithmetic of a window's aggregates, on states that are arrays of words. */
@NullMarked
package io.weir.internal.aggregate;

import org.jspecify.annotations.NullMarked;
