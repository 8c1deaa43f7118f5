package io.weir;

/** Why a message was refused. */
public enum Reason {
    /** Its time is behind the frontier. */
    LATE,
    /** It is a harmless copy. */
    DUPLICATE,
    /** It has the name of an earlier event and other content. */
    CONFLICT,
    /** It retracts an id that has no live version. */
    UNKNOWN,
    /** There was no room for it in memory or in the spill. A dead letter, not a signal to retry. */
    FULL
}
