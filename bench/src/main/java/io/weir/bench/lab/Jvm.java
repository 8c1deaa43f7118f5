package io.weir.bench.lab;

import io.weir.bench.workload.Deployment;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** How measured JVMs are started: the same way for every contender. */
public final class Jvm {
    static final List<String> TUNING =
            List.of("-Xms4g", "-Xmx4g", "-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages", "-XX:+UseParallelGC");

    /** What Chronicle Map and Flink need to load. */
    private static final List<String> ACCESS = List.of(
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED");

    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Jvm() {}

    /** The command that runs a class in a new JVM. */
    public static List<String> command(List<String> tuning, String mainClass, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags(tuning));
        command.addAll(List.of("-cp", classPath(""), mainClass));
        command.addAll(List.of(arguments));
        return command;
    }

    static List<String> flags(List<String> tuning) {
        List<String> flags = new ArrayList<>(tuning);
        flags.addAll(ACCESS);
        flags.add("-Djava.io.tmpdir=" + Deployment.scratch());
        return flags;
    }

    /** Flink and Kafka each ship a RocksDB under the same package name, so a JVM sees only its contender's. */
    static String classPath(String contender) {
        String other = File.separator + (contender.startsWith("kafka") ? "frocksdbjni-" : "rocksdbjni-");
        return Arrays.stream(CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> !entry.contains(other))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
