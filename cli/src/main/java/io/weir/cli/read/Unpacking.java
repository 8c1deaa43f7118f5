package io.weir.cli.read;

import io.weir.cli.shell.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Takes off compression, which is known by a stream's first bytes and never by its name. */
public final class Unpacking {
    private Unpacking() {}

    /** {@return the bytes that a stream holds} Damage anywhere, or an early end, fails a read. */
    public static InputStream open(InputStream packed, Path path) throws IOException {
        Peeking stream = new Peeking(packed, Peeking.BLOCK_BYTES);
        try {
            // A live input is kept waiting for more bytes only if its first ones are a mark.
            Compression compression = Compression.ofMagic(stream.magic());
            if (compression == Compression.BZIP2) {
                compression = Compression.ofMagic(stream.start(Compression.MAGIC_BYTES));
            }
            boolean isFile = !path.toString().equals("-") && Files.isRegularFile(path);
            return compression == null ? stream : Decompressed.open(compression, stream, isFile ? path : null);
        } catch (IOException e) {
            stream.close();
            throw e;
        }
    }

    /** {@return why a stream could not be unpacked or decoded} */
    public static String why(IOException e) {
        return e instanceof CharacterCodingException ? "it is not valid in its encoding" : Failure.why(e);
    }
}
