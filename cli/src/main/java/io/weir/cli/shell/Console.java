package io.weir.cli.shell;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The three standard streams of one run. Commands use no others, so that a test can supply its own. */
public final class Console {
    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean terminal;

    /** Makes a console that is not a terminal. */
    public Console(InputStream in, OutputStream out, OutputStream err) {
        this(in, out, err, false);
    }

    /** Makes a console, and says whether a person is watching its standard error. */
    public Console(InputStream in, OutputStream out, OutputStream err, boolean terminal) {
        this.in = in;
        this.out = new StandardOutput(out);
        this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
        this.terminal = terminal;
    }

    /** {@return the process's own streams} */
    public static Console system() {
        // Java cannot tell whether standard error is a terminal; bin/weir can, and passes it on.
        String told = System.getProperty("weir.terminal");
        return new Console(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Boolean.parseBoolean(told));
    }

    /** {@return standard input, unbuffered} */
    public InputStream in() {
        return in;
    }

    /** {@return standard output, unbuffered} If its reader has gone, a write throws a quiet {@link Failure}. */
    public OutputStream out() {
        return out;
    }

    /** {@return standard error} */
    public PrintStream err() {
        return err;
    }

    /** {@return whether a person is watching standard error} */
    public boolean isTerminal() {
        return terminal;
    }

    /** Writes one line to standard error, under the tool's name. */
    public void note(String message) {
        err.println("weir: " + message);
    }

    private static final class StandardOutput extends OutputStream {
        private final OutputStream target;

        StandardOutput(OutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                target.write(bytes, offset, length);
                target.flush();
            } catch (IOException e) {
                // The system's own wording is all that Java passes on of EPIPE.
                boolean closed =
                        String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("pipe");
                throw closed ? Failure.quiet() : Failure.of("cannot write to standard output", e);
            }
        }
    }
}
