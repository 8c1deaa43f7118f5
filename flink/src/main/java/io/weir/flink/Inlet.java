package io.weir.flink;

import io.weir.Reason;
import java.io.Serializable;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.OutputTag;

/** The part of an {@link Input} that travels to the subtasks. */
record Inlet<K, T>(KeySelector<T, K> keys, Encoder<T> encoder, OutputTag<Tuple2<Reason, T>> refusals)
        implements Serializable {}
