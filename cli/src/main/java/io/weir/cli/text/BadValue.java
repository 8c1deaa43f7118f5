package io.weir.cli.text;

/** A cell that cannot be read. Whoever catches it knows the file, line and column, and adds them. */
public final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean ambiguous;

    private BadValue(String cause, boolean ambiguous) {
        super(cause, null, false, false);
        this.ambiguous = ambiguous;
    }

    /** {@return a complaint that reads on from the value: "'x' is not a number"} */
    public static BadValue of(Slice value, String complaint) {
        return new BadValue(value.quoted() + " " + complaint, false);
    }

    /** {@return a complaint about a good value that has two readings} A flag settles it; skipping the row does not. */
    public static BadValue ambiguous(Slice value, String complaint) {
        return new BadValue(value.quoted() + " " + complaint, true);
    }

    public boolean isAmbiguous() {
        return ambiguous;
    }
}
