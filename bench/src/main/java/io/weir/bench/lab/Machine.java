package io.weir.bench.lab;

import com.sun.management.OperatingSystemMXBean;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Report;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** What the lab reads of the machine that it runs on. */
public final class Machine {
    private Machine() {}

    /** The value of a {@code name: value} line in one of Linux's {@code /proc} files, if there is one. */
    public static Optional<String> procField(String file, String name) {
        try {
            return Files.readAllLines(Path.of("/proc", file)).stream()
                    .filter(line -> line.startsWith(name))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException notLinuxOrGone) {
            return Optional.empty();
        }
    }

    static Report.Environment describe(String command, List<String> jvmFlags) throws InterruptedException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        boolean virtual = procField("cpuinfo", "flags").orElse("").contains("hypervisor");
        return new Report.Environment(
                "%s, %d %scores, %s"
                        .formatted(
                                procField("cpuinfo", "model name").orElse(system.getArch()),
                                system.getAvailableProcessors(),
                                virtual ? "virtual " : "",
                                Figures.size((double) system.getTotalMemorySize())),
                system.getName() + " " + system.getVersion(),
                System.getProperty("java.vm.name") + " " + Runtime.version(),
                String.join(" ", jvmFlags),
                command,
                commit(),
                LocalDate.now(ZoneOffset.UTC).toString());
    }

    private static String commit() throws InterruptedException {
        try {
            Process git = new ProcessBuilder("git", "rev-parse", "--short", "HEAD").start();
            String hash = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            return git.waitFor() == 0 ? hash : "unknown";
        } catch (IOException noGit) {
            return "unknown";
        }
    }
}
