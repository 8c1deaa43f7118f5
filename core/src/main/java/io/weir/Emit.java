package io.weir;

/** When a row becomes visible. The net result is the same for all three. */
public enum Emit {
    /** Pairs and windows at once, unmatched rows when they are sealed. */
    EAGER,
    /** Unmatched rows and windows when the watermark passes them, corrected if that was too soon. Pairs at once. */
    SPECULATIVE,
    /** When nothing can change the row. Never retracts. */
    FINAL
}
