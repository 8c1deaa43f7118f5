/** The reorder's workload and its contenders. */
@NullMarked
package io.weir.bench.reorder;

import org.jspecify.annotations.NullMarked;
