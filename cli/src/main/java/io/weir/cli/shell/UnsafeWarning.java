package io.weir.cli.shell;

import java.lang.reflect.Field;

/**
 * Java 24 and later print four lines when Chronicle Map first uses {@code sun.misc.Unsafe}. A JVM flag stops that, and
 * {@code bin/weir} gives it, but a jar's manifest cannot. So the jar marks the warning as given.
 */
public final class UnsafeWarning {
    private static final int FIRST_JAVA_THAT_WARNS = 24;

    private UnsafeWarning() {}

    /** Leaves alone a JVM that was started with {@code --sun-misc-unsafe-memory-access}. */
    public static void silence() {
        if (Runtime.version().feature() < FIRST_JAVA_THAT_WARNS
                || System.getProperty("sun.misc.unsafe.memory.access") != null) {
            return;
        }
        try {
            Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            warned.setAccessible(true);
            warned.setBoolean(null, true);
        } catch (ReflectiveOperationException | RuntimeException ignored) {
            // A Java that keeps it elsewhere prints its warning, which does no other harm.
        }
    }
}
