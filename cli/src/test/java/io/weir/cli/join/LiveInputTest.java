package io.weir.cli.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.Main;
import io.weir.cli.Run;
import io.weir.cli.shell.Console;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LiveInputTest extends InFolder {
    @Test
    void pairsComeOutWhileStandardInputIsStillOpen() throws Exception {
        String right = file("r.csv", "t\n1\n4\n5\n20\n21\n99\n").toString();
        Pipe pipe = Pipe.open();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(Channels.newInputStream(pipe.source()), out, OutputStream.nullOutputStream());
        FutureTask<Integer> run = new FutureTask<>(() ->
                Main.run(console, "join", "-", right, "--time=t", "--between=0,4", "--lateness=0", "--memory=1M"));
        new Thread(run).start();
        try (OutputStream in = Channels.newOutputStream(pipe.sink())) {
            in.write("t\n1\n".getBytes(UTF_8));
            await(out, "1,5\n");
            in.write("18\r".getBytes(UTF_8));
            await(out, "18,21\n");
            in.write("\n99".getBytes(UTF_8));
        }
        assertEquals(0, run.get());
        assertEquals("left.t,right.t\n1,1\n1,4\n1,5\n18,20\n18,21\n99,99\n", out.toString(UTF_8));
    }

    @Test
    void standardInputGivesWhatAFileGivesAndWarnsWithoutLateness() {
        StringBuilder text = new StringBuilder("t,v\n");
        for (int i = 0; i < 30_000; i++) {
            text.append(i).append(",some text\n");
        }
        Path file = file("r.csv", text.toString());
        Run piped = Run.withInput(text.toString(), "join", "-", file, "--time=t", "--within=1", "--memory=16M");
        assertEquals(rows(join(file, file, "--time t --within 1 --memory 16M")), rows(piped));
        assertTrue(piped.err().contains("without --lateness"), piped.err());
    }

    @Test
    void standardInputCannotBeBothFiles() {
        assertRefused(Run.withInput("t\n1\n", "join", "-", "-", "--time=t", "--within=1"), "only one file");
    }

    private static void await(ByteArrayOutputStream out, String row) throws InterruptedException {
        while (!out.toString(UTF_8).contains(row)) {
            Thread.sleep(5);
        }
    }
}
