/** Predicts an engine's memory, spill and page faults from rates alone. */
@NullMarked
package io.weir.sizing;

import org.jspecify.annotations.NullMarked;
