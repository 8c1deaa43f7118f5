package io.weir.cli.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** SHA-256, for text that must stand as a few bytes without ever being taken for other text. Reusable. */
public final class Digest {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final MessageDigest sha256;

    public Digest() {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }

    /** Adds one cell. Its end is marked with a byte that UTF-8 never uses. */
    public Digest add(Slice cell) {
        sha256.update(cell.bytes(), cell.start(), cell.length());
        sha256.update((byte) 0xFF);
        return this;
    }

    /** {@return the 32 bytes that stand for the cells added}, and starts afresh. */
    public byte[] finish() {
        return sha256.digest();
    }

    /** {@return one of the four words of a finished digest} */
    public static long word(byte[] digest, int index) {
        return (long) WORDS.get(digest, index * Long.BYTES);
    }
}
