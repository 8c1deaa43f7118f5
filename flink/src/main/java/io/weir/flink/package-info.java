/** Runs Weir's plans as operators of an Apache Flink job. Start at {@link io.weir.flink.FlinkEngine}. */
@NullMarked
package io.weir.flink;

import org.jspecify.annotations.NullMarked;
