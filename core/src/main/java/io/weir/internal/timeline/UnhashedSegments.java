package io.weir.internal.timeline;

import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;

/**
 * The segments that have events which no hash table knows, by the times that they may hold. It is a run of (level, first
 * time, segment), where a segment's times are less than two to the power of its level apart. So those for one time lie side
 * by side on each level, and there are few levels.
 */
final class UnhashedSegments {
    private static final int SEGMENT = 2;
    static final int STRIDE = 3;

    private final Memory memory;
    private final Segments segments;
    private final Cursor run;
    private final long root;

    UnhashedSegments(Workspace workspace, Segments segments) {
        this.segments = segments;
        memory = workspace.memory();
        run = new Cursor(workspace.blocks(), STRIDE);
        root = memory.newRoot();
    }

    /** Whether this many segments have the same level and first time. */
    boolean hasAtLeast(int count, int level, long from) {
        int found = 0;
        for (boolean more = run.seek(root, level, from);
                more && found < count && run.major() == level && run.minor() == from;
                more = run.next()) {
            found++;
        }
        return found == count;
    }

    void add(long segment, int level, long from) {
        memory.set(run.insert(root, level, from) + SEGMENT, segment);
        segments.leaveUnhashed(segment, level, from);
    }

    void remove(long segment) {
        run.seek(root, segments.level(segment), segments.from(segment));
        while (memory.get(run.entry() + SEGMENT) != segment) {
            run.next();
        }
        run.remove();
        segments.setUnhashed(segment, 0);
    }

    /** Returns the first segment that may have an event at a time, or zero. */
    long first(long time) {
        return run.isEmpty(root) ? 0 : from(run.first(root), time);
    }

    long next(long time) {
        return from(run.next(), time);
    }

    /** Whether a search for a time would read a segment. */
    boolean has(long segment, long time) {
        long found = first(time);
        while (found != segment && found != 0) {
            found = next(time);
        }
        return found != 0;
    }

    void audit(Audit audit) {
        audit.run(
                root,
                STRIDE,
                entry ->
                        Audit.check(segments.unhashed(memory.get(entry + SEGMENT)) != 0, "a hashed segment is listed"));
    }

    private long from(boolean valid, long time) {
        for (boolean more = valid; more; ) {
            long level = run.major();
            long lowest = level == Long.SIZE ? Times.START : Times.plus(time, 1 - (1L << level));
            long segment = memory.get(run.entry() + SEGMENT);
            if (run.minor() < lowest) {
                more = run.seek(root, level, lowest);
            } else if (run.minor() > time) {
                more = run.seek(root, level + 1);
            } else if (segments.greatest(segment) < time) {
                more = run.next();
            } else {
                return segment;
            }
        }
        return 0;
    }
}
