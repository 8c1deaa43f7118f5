package io.weir.flink;

import io.weir.Row;
import io.weir.Spill;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.flink.util.function.SerializableFunction;

/** All that a subtask needs beside its inlets. */
record Setup<K, R extends Row, O>(
        PortablePlan<R> plan,
        long memoryBytes,
        SerializableFunction<Path, Spill> spill,
        KeyCodec.Kind keys,
        RowFunction<K, R, O> rows)
        implements Serializable {}
