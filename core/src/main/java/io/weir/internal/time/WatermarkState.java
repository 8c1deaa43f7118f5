package io.weir.internal.time;

import java.util.List;

/** All that {@link Watermarks} remember, for a snapshot. */
public record WatermarkState(
        long stream, long leftInput, long rightInput, long greatestLateness, List<SourceState> sources) {

    /** Whether a source holds the watermarks back. */
    public enum Status {
        ACTIVE,
        IDLE,
        FINISHED
    }

    /** One source. {@code lastJump} is the time of its last insert if that was a jump, and otherwise the least long. */
    public record SourceState(Status status, long watermark, long lastJump) {}
}
