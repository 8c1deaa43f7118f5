package io.weir.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.cli.InFolder;
import io.weir.cli.Main;
import io.weir.cli.shell.Console;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgressTest extends InFolder {
    @ParameterizedTest
    @CsvSource({"2,true", "'',false", "12,false"})
    void slowRunShowsABarOnATerminalThatHasNoRowsOnIt(String terminals, boolean shown) {
        String left = file("l.csv", "t\n" + "1\n".repeat(10_000)).toString();
        String right = file("r.csv", "t\n5\n").toString();
        OutputStream slow = new OutputStream() {
            @Override
            public void write(int value) throws InterruptedIOException {
                try {
                    Thread.sleep(value == '\n' ? 350 : 0);
                } catch (InterruptedException e) {
                    throw new InterruptedIOException();
                }
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(InputStream.nullInputStream(), slow, err, terminals);
        assertEquals(0, Main.run(console, "join", left, right, "--time=t", "--within=0", "--memory=8M"));
        assertEquals(shown, err.toString(UTF_8).contains("reading 100%"), err.toString(UTF_8));
    }
}
