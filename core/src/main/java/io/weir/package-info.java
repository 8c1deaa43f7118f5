/**
 * Weir's vocabulary: the {@link io.weir.Plan plans} that say what to compute, the {@link io.weir.Message messages}
 * that go in, and the rows that reach a {@link io.weir.Listener}.
 */
@NullMarked
package io.weir;

import org.jspecify.annotations.NullMarked;
