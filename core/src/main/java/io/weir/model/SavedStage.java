package io.weir.model;

import io.weir.SnapshotException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A stage as a snapshot's offsets hold it: Base64, in numbered pieces, of the format, the history and the outputs.
 *
 * @param history the model in force, then those that a rollback would return to
 */
record SavedStage(List<Label> history, Published outputs) {
    private static final String MODEL = "weir.model";
    private static final String PIECE = "weir.model.state.";
    private static final int PIECE_CHARACTERS = 16_000;
    private static final int FORMAT = 1;

    /** A copy of one table of outputs. */
    static final class Part {
        private final ByteArrayOutputStream entries = new ByteArrayOutputStream();
        private final int count;

        Part(Published table) {
            count = table.size();
            try {
                table.write(new DataOutputStream(entries));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static Map<String, String> addTo(Map<String, String> offsets, List<Label> history, List<Part> parts)
            throws IOException {
        if (offsets.keySet().stream().anyMatch(name -> name.startsWith(MODEL))) {
            throw new IllegalArgumentException("offsets whose names start with " + MODEL + " are the stage's own");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(FORMAT);
        out.writeInt(history.size());
        for (Label label : history) {
            label.write(out);
        }
        out.writeInt(parts.stream().mapToInt(part -> part.count).sum());
        for (Part part : parts) {
            part.entries.writeTo(out);
        }
        String text = Base64.getEncoder().encodeToString(bytes.toByteArray());
        Map<String, String> all = new HashMap<>(offsets);
        all.put(MODEL, history.get(0).toString());
        for (int at = 0; at < text.length(); at += PIECE_CHARACTERS) {
            all.put(PIECE + at / PIECE_CHARACTERS, text.substring(at, Math.min(text.length(), at + PIECE_CHARACTERS)));
        }
        return all;
    }

    static SavedStage from(Map<String, String> offsets, int maxOutputBytes) {
        StringBuilder text = new StringBuilder();
        for (int piece = 0; offsets.containsKey(PIECE + piece); piece++) {
            text.append(offsets.get(PIECE + piece));
        }
        if (text.isEmpty()) {
            throw new SnapshotException(
                    SnapshotException.Problem.DIFFERENT_PLAN,
                    "the snapshot records no model: it was not taken through ModelStage.snapshot");
        }
        DataInputStream in =
                new DataInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text.toString())));
        try {
            if (in.readInt() != FORMAT) {
                throw new SnapshotException(
                        SnapshotException.Problem.NEWER_FORMAT, "a later release saved the snapshot's model stage");
            }
            List<Label> history = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                history.add(Label.read(in));
            }
            return new SavedStage(history, Published.read(in, in.readInt(), maxOutputBytes));
        } catch (IOException e) {
            throw new SnapshotException(SnapshotException.Problem.DAMAGED, "the snapshot's model stage is cut short");
        }
    }
}
