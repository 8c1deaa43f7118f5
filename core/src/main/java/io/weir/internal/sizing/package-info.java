/** The formulas behind {@code io.weir.sizing}. */
@NullMarked
package io.weir.internal.sizing;

import org.jspecify.annotations.NullMarked;
