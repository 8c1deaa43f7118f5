package io.weir.spill;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Opens a store in a read-only directory. Root ignores permissions, so it runs a JVM that has given up that right. */
final class ReadOnlyDirectory {
    private static final Path SETPRIV = Path.of("/usr/bin/setpriv");
    private static final String STILL_WRITABLE = "still writable";

    private ReadOnlyDirectory() {}

    static String errorOfOpening(PageStoreContract test, Path directory) throws Exception {
        assumeTrue(directory.toFile().setWritable(false, false), "a directory cannot be made read-only here");
        if (!Files.isWritable(directory)) {
            return tryToOpen(test, directory);
        }
        assumeTrue(Files.isExecutable(SETPRIV), "running as root, without setpriv");
        String output = ChildJvm.run(
                List.of(SETPRIV.toString(), "--bounding-set=-dac_override", "--inh-caps=-all"),
                ManagementFactory.getRuntimeMXBean().getInputArguments(),
                ReadOnlyDirectory.class,
                test.getClass().getName(),
                directory.toString());
        assumeFalse(output.startsWith("setpriv:") || output.endsWith(STILL_WRITABLE), output);
        return output.substring(output.lastIndexOf('\n') + 1);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Constructor<?> test = Class.forName(arguments[0]).getDeclaredConstructor();
        test.setAccessible(true);
        Path directory = Path.of(arguments[1]);
        System.out.println(
                Files.isWritable(directory)
                        ? STILL_WRITABLE
                        : tryToOpen((PageStoreContract) test.newInstance(), directory));
    }

    private static String tryToOpen(PageStoreContract test, Path directory) {
        try {
            test.open(directory, 1).close();
            return "no error";
        } catch (UncheckedIOException e) {
            return e.getMessage();
        }
    }
}
