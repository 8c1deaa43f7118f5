package io.weir.internal.snapshot;

import io.weir.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Map;
import java.util.zip.CRC32C;

/** Writes numbers and strings as checksummed chunks, between a preamble and a digest. No number spans two chunks. */
final class ChunkWriter {
    private final OutputStream out;
    private final MessageDigest digest = Format.newDigest();
    private final CRC32C checksum = new CRC32C();
    private final ByteBuffer chunk = ByteBuffer.allocate(Format.CHUNK_BYTES + 2 * Integer.BYTES);

    ChunkWriter(OutputStream out) throws IOException {
        this.out = out;
        chunk.putLong(Format.MAGIC).putInt(Format.VERSION);
        emit();
    }

    void putByte(byte value) throws IOException {
        roomFor(1).put(value);
    }

    void putInt(int value) throws IOException {
        roomFor(Integer.BYTES).putInt(value);
    }

    void putLong(long value) throws IOException {
        roomFor(Long.BYTES).putLong(value);
    }

    void putBytes(Bytes bytes) throws IOException {
        int length = bytes.length();
        putInt(length);
        if (length <= room()) {
            bytes.copyTo(chunk.array(), chunk.position());
            chunk.position(chunk.position() + length);
            return;
        }
        for (int i = 0; i < length; i++) {
            putByte(bytes.getByte(i));
        }
    }

    void putText(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length > Format.MOST_STRING_BYTES) {
            throw new IllegalArgumentException(
                    "a text in a snapshot may have at most " + Format.MOST_STRING_BYTES + " bytes");
        }
        putInt(bytes.length);
        for (byte value : bytes) {
            putByte(value);
        }
    }

    void putMap(Map<String, String> map) throws IOException {
        putInt(map.size());
        for (Map.Entry<String, String> entry : map.entrySet()) {
            putText(entry.getKey());
            putText(entry.getValue());
        }
    }

    /** Writes the last chunk, the empty one that ends the list, and the digest of all before it. */
    void finish() throws IOException {
        endChunk();
        endChunk();
        out.write(digest.digest());
    }

    private int room() {
        return chunk.remaining() - Integer.BYTES;
    }

    private ByteBuffer roomFor(int bytes) throws IOException {
        if (room() < bytes) {
            endChunk();
        }
        return chunk;
    }

    private void endChunk() throws IOException {
        chunk.putInt(0, chunk.position() - Integer.BYTES);
        emit();
    }

    private void emit() throws IOException {
        chunk.putInt(Format.checksum(checksum, chunk.array(), chunk.position()));
        digest.update(chunk.array(), 0, chunk.position());
        out.write(chunk.array(), 0, chunk.position());
        chunk.position(Integer.BYTES);
    }
}
