/** One join of two Kafka topics, run from a plain consumer and as a Flink job. */
@NullMarked
package io.weir.examples.kafka;

import org.jspecify.annotations.NullMarked;
