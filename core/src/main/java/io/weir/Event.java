package io.weir;

/**
 * An event as the engine hands it out: a reused view, valid on the listener's thread until the listener returns.
 * {@link #copy()} keeps it. Only a window's events have {@linkplain Values values}. Not for implementing.
 */
public interface Event extends Values {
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

    @Override
    default int valueCount() {
        return 0;
    }

    /** {@return the type of a column's value, which is absent for every column past the last} */
    @Override
    default ValueType valueType(int column) {
        return ValueType.ABSENT;
    }

    @Override
    default double doubleValue(int column) {
        throw absence(column);
    }

    @Override
    default int scale(int column) {
        throw absence(column);
    }

    @Override
    default long unscaledLow(int column) {
        throw absence(column);
    }

    @Override
    default long unscaledHigh(int column) {
        throw absence(column);
    }

    /** {@return a new message that owns a copy of this event, to keep or to send} */
    default Message copy() {
        return new Message().set(this).payload(payload().toByteArray());
    }

    private static IllegalStateException absence(int column) {
        return new IllegalStateException("the event has no value " + column);
    }
}
