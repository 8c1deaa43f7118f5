package io.weir;

/** What moves the watermarks. */
public enum WatermarkMode {
    /** Inserts and advances. */
    EVENTS,
    /** Advances alone. */
    MANUAL
}
