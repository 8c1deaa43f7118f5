package io.weir;

/**
 * A result or its retraction: a reused view, valid on the listener's thread until the listener returns. Not for
 * implementing.
 */
public interface Row {
    /** {@return 1 for a row, and -1 for the retraction of an equal row sent earlier} */
    int diff();

    /** {@return the key} */
    Key key();

    /**
     * {@return the time that {@linkplain Listener#onProgress progress} speaks of} It is the left event's (the right
     * event's if there is no left), the window's end, or the released event's.
     */
    long time();
}
