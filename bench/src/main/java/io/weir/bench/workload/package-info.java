/** Seeded streams, their checksums, and the contenders that take them. */
@NullMarked
package io.weir.bench.workload;

import org.jspecify.annotations.NullMarked;
