package io.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Runs an example, and catches what it prints. */
final class Printed {
    interface Program {
        void run(String[] args) throws Exception;
    }

    private Printed() {}

    static List<String> by(Program program) throws Exception {
        PrintStream original = System.out;
        ByteArrayOutputStream caught = new ByteArrayOutputStream();
        System.setOut(new PrintStream(caught, true, UTF_8));
        try {
            program.run(new String[0]);
        } finally {
            System.setOut(original);
        }
        return caught.toString(UTF_8).lines().toList();
    }
}
