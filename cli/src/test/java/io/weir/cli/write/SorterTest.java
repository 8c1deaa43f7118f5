package io.weir.cli.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.engine.Scratch;
import io.weir.cli.shell.Console;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SorterTest extends InFolder {
    private final List<FileChannel> files = new ArrayList<>();

    @Test
    void rowsComeOutInOrderAsTheSlowestShardPassesThem() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        OutputFile file = OutputFile.open(Path.of("-"), new Console(InputStream.nullInputStream(), out, out));
        Scratch scratch = purpose -> {
            files.add(FileChannel.open(Files.createTempFile(folder, "", ""), READ, WRITE, DELETE_ON_CLOSE));
            return files.get(files.size() - 1);
        };
        Random random = new Random(1);
        List<Integer> times = new ArrayList<>();
        try (Sorter sorter = new Sorter(file, 2, 4000, scratch)) {
            for (int floor = 0; floor < 4000; floor += 1000) {
                for (int i = 0; i < 3000; i++) {
                    int time = floor + random.nextInt(3000);
                    times.add(time);
                    sorter.add(new SortedRow(time, 0, 0, 0, (time + "\n").getBytes(UTF_8)));
                }
                int progress = floor + 1000;
                sorter.progress(0, Long.MAX_VALUE);
                sorter.progress(1, progress);
                sorter.flush();
                assertEquals(
                        times.stream().filter(time -> time < progress).sorted().toList(), written(out));
                assertTrue(files.stream().filter(FileChannel::isOpen).count() < 64);
            }
            sorter.progress(1, Long.MAX_VALUE);
            sorter.flush();
        }
        assertEquals(times.stream().sorted().toList(), written(out));
        assertTrue(files.size() > 200 && files.stream().noneMatch(FileChannel::isOpen));
    }

    private static List<Integer> written(ByteArrayOutputStream out) {
        return out.toString(UTF_8).lines().map(Integer::valueOf).toList();
    }
}
