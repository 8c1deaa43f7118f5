package io.weir.flink;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.util.IteratorSourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.NumberSequenceIterator;

/** Counts through a tape as far as the test allows, and then waits without holding checkpoints up. */
final class GatedSource extends NumberSequenceSource {
    private static final long serialVersionUID = 1;

    static volatile long gate;

    GatedSource() {
        super(0, Tick.COUNT - 1);
    }

    @Override
    public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
        return new IteratorSourceReader<Long, NumberSequenceIterator, NumberSequenceSplit>(context) {
            @Override
            public InputStatus pollNext(ReaderOutput<Long> output) {
                if (iterator == null) {
                    // The first poll takes the split and sends one number, so the gate must be past it.
                    return super.pollNext(output);
                }
                return isShut() ? InputStatus.NOTHING_AVAILABLE : super.pollNext(output);
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return iterator != null && isShut()
                        ? new CompletableFuture<Void>().completeOnTimeout(null, 20, TimeUnit.MILLISECONDS)
                        : super.isAvailable();
            }

            private boolean isShut() {
                return iterator.hasNext() && iterator.getCurrent() >= gate;
            }
        };
    }
}
