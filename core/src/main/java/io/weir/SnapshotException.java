package io.weir;

/** A snapshot cannot be used. Nothing has been emitted from it, and the file is as it was. */
public final class SnapshotException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What is wrong. */
    public enum Problem {
        /** It is truncated or altered, or is no snapshot at all. */
        DAMAGED,
        /** A later release wrote it, in a format that this one does not know. */
        NEWER_FORMAT,
        /** It was taken under another plan. */
        DIFFERENT_PLAN,
        /** Its state does not fit the memory and the spill that the engine was given. */
        NO_ROOM
    }

    /** What is wrong. */
    private final Problem problem;

    /** For Weir's own readers. */
    public SnapshotException(Problem problem, String message) {
        super(message);
        this.problem = problem;
    }

    /** {@return what is wrong} */
    public Problem problem() {
        return problem;
    }
}
