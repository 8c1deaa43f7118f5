package io.weir.bench.lab;

import io.weir.bench.report.Json;
import java.nio.file.Path;

/** The entry point of a probe's JVM: takes the probe as JSON, and the file to write its result to. */
public final class ProbeMain {
    private ProbeMain() {}

    public static void main(String[] arguments) throws Exception {
        Probe<?> probe = Json.parse(arguments[0], Probe.class);
        Json.write(Path.of(arguments[1]), probe.run());
    }
}
