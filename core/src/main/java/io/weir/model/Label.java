package io.weir.model;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** What names a model, and outlives its code in remembered outputs and in snapshots. */
record Label(String name, String version, String unit) {
    private static final int MAX_CHARACTERS = 255;

    Label {
        check("name", name);
        check("version", version);
        check("unit", unit);
    }

    static Label read(DataInput in) throws IOException {
        return new Label(in.readUTF(), in.readUTF(), in.readUTF());
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeUTF(version);
        out.writeUTF(unit);
    }

    @Override
    public String toString() {
        return name + " " + version + " (" + unit + ")";
    }

    private static void check(String what, String text) {
        if (text.isEmpty() || text.length() > MAX_CHARACTERS) {
            throw new IllegalArgumentException(
                    "a model's " + what + " must have from 1 to " + MAX_CHARACTERS + " characters");
        }
    }
}
