package io.weir;

/** What a {@link Message} asks for, and which of its fields count. */
public enum Op {
    /** Adds an event. Every field counts. */
    INSERT,
    /** Takes back the event with this key, time and id. */
    RETRACT,
    /** Raises the source's watermark to this time. */
    ADVANCE,
    /** Raises this key's watermark, on the source's input, to this time. */
    ADVANCE_KEY,
    /** The source holds nobody back until its next insert, retraction or {@link #ADVANCE}. */
    IDLE,
    /** The source has ended, and may send nothing more. */
    FINISH
}
