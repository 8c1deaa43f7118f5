/** The join workloads, with their batch answer, Weir and the plain Java twins. */
@NullMarked
package io.weir.bench.join;

import org.jspecify.annotations.NullMarked;
