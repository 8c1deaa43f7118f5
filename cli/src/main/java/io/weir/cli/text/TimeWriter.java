package io.weir.cli.text;

/** Writes times as a column has them. One thread uses each. */
public interface TimeWriter {
    /** {@return a time in the engine's ticks, as text} */
    String write(long ticks);

    /** {@return whether the text is a number, which JSON does not quote} */
    default boolean isNumber() {
        return false;
    }
}
