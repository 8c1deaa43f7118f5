/** What {@code bench/run} can measure. */
@NullMarked
package io.weir.bench.experiment;

import org.jspecify.annotations.NullMarked;
