package io.weir;

/**
 * An event as the engine hands it out: a reused view, valid on the listener's thread until the listener returns.
 * {@link #copy()} keeps it. Not for implementing.
 */
public interface Event {
    /** {@return the key} */
    Key key();

    /** {@return the event time} */
    long time();

    /** {@return the id} */
    long id();

    /** {@return the payload, which may be empty} */
    Bytes payload();

    /** {@return how many ids must be released before this event; zero outside a reorder} */
    default int dependencyCount() {
        return 0;
    }

    /** {@return one of the ids that must be released first, in ascending order} */
    default long dependency(int index) {
        throw new IndexOutOfBoundsException("the event has no dependency " + index);
    }

    /** {@return a new message that owns a copy of this event, to keep or to send} */
    default Message copy() {
        return new Message().set(this).payload(payload().toByteArray());
    }
}
