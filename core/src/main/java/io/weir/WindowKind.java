package io.weir;

/** How a key's events fall into windows. */
public enum WindowKind {
    /** Windows of one size, end to end. */
    TUMBLING,
    /** Windows of one size that start at a fixed step, and so may overlap. */
    SLIDING,
    /** Runs of events that are at most a gap apart. */
    SESSION
}
