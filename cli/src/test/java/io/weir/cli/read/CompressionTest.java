package io.weir.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest extends InFolder {
    private static final String ROWS = "k,t\na,1\na,2\n";
    private static final String STREAMED_ZIP = "504b0304140008000000000021000000000000000000000000000800000072"
            + "6f77732e6373766b2c740a612c320a612c310a504b0708813004470c0000000c000000504b0102140314000800000000002100813004470c"
            + "0000000c000000080000000000000000000000800100000000726f77732e637376504b0506000000000100010036000000420000000000";

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst", "bz2", "xz", "zip"})
    void whatIsWrittenIsReadBackAndNoDamageGoesUnseen(String suffix) throws IOException {
        Path packed = folder.resolve("out.csv." + suffix);
        assertEquals(
                0,
                onFiles("reorder @ --time t -o @", file("in.csv", ROWS), packed).exit());
        assertEquals(ROWS, onFiles("reorder @ --time t", packed).out());
        byte[] one = Files.readAllBytes(packed);
        byte[] whole = suffix.equals("zip") ? one : concat(one, one);
        String expected = suffix.equals("zip") ? ROWS : ROWS + ROWS;
        for (Path path : List.of(packed, Path.of("-"))) {
            assertEquals(expected, unpack(whole, path));
            for (int at = 4; at < whole.length; at++) {
                byte[] cut = Arrays.copyOf(whole, at);
                // A cut between two members leaves a sound file.
                if (at != one.length) {
                    assertThrows(IOException.class, () -> unpack(cut, path), path + " cut at " + at);
                }
                byte[] damaged = whole.clone();
                damaged[at] ^= 1;
                try {
                    assertEquals(expected, unpack(damaged, path), path + " damaged at " + at);
                } catch (IOException refused) {
                    assertTrue(refused.getMessage().startsWith("the "), refused.getMessage());
                }
            }
        }
    }

    @Test
    void aDamagedMemberIsNamedAndPaddingIsNot() throws IOException {
        byte[] second = gzip("a,3\n");
        assertEquals(
                ROWS + "a,3\n",
                onFiles("reorder @ --time t", file("a", concat(concat(gzip(ROWS), second), new byte[99])))
                        .out());
        assertRefused(
                onFiles("reorder @ --time t", file("a", concat(gzip(ROWS), Arrays.copyOf(second, 5)))), "cut short");
        second[0]--;
        assertRefused(onFiles("reorder @ --time t", file("a", concat(gzip(ROWS), second))), "gzip data is damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"BZh1,t\n", "BZh91A,t,another name\r\n", "BZh2\tt\n"})
    void textThatStartsLikeBzip2IsText(String header) throws IOException {
        String text = header + "a,1\n".repeat(9);
        assertEquals(text, unpack(text.getBytes(UTF_8), folder.resolve("in")));
        assertEquals(header, unpack(header.getBytes(UTF_8), Path.of("-")));
    }

    @Test
    void aZipThatWasWrittenToAPipeIsRead() throws IOException {
        byte[] zip = HexFormat.of().parseHex(STREAMED_ZIP);
        assertEquals(ROWS, onFiles("reorder @ --time t", file("a.zip", zip)).out());
        assertEquals("k,t\na,2\na,1\n", unpack(zip, Path.of("-")));
    }

    @Test
    @Timeout(10)
    void aLiveGzipStreamGivesAllThatHasCome() throws IOException {
        PipedInputStream pipe = new PipedInputStream(1 << 16);
        try (OutputStream writer = new GZIPOutputStream(new PipedOutputStream(pipe), true)) {
            byte[] rows = ROWS.repeat(50).getBytes(UTF_8);
            writer.write(rows);
            writer.flush();
            InputStream text = Unpacking.open(pipe, Path.of("-"));
            ByteArrayOutputStream got = new ByteArrayOutputStream();
            for (byte[] block = new byte[1 << 16]; got.size() < rows.length; ) {
                got.write(block, 0, text.read(block));
            }
            assertArrayEquals(rows, got.toByteArray());
        }
    }

    private static String unpack(byte[] bytes, Path path) throws IOException {
        if (!path.toString().equals("-")) {
            Files.write(path, bytes);
        }
        try (InputStream text = Unpacking.open(new ByteArrayInputStream(bytes), path)) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }

    private static byte[] concat(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
