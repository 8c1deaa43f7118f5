package io.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Runs {@code bin/weir} in an empty checkout, with stubs for the programs that it calls. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest extends InFolder {
    @Test
    void buildsOnceWhereTheLockIsRefused() throws Exception {
        file("pom.xml", "");
        file("cli/pom.xml", "");
        file("cli/src/main/A.java", "");
        file("bin/weir", Files.readString(Path.of("../bin/weir")));
        stub("flock", "echo flock >>calls; echo 'flock: 9: No locks available' >&2; exit 71");
        stub("mvn", "echo mvn >>calls; mkdir cli/target; : >cli/target/weir.jar");
        stub("java", "echo \"${@: -2}\"");
        String started = folder.toRealPath().resolve("cli/target/weir.jar") + " demo\n";

        assertEquals("weir: building the tool\n" + started, launch());
        assertEquals(started, launch());
        assertEquals(List.of("flock", "mvn"), Files.readAllLines(folder.resolve("calls")));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void tellsAPersonOnceThatItIsArchivingClasses() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")), "script makes the terminal");
        file("pom.xml", "");
        file("cli/pom.xml", "");
        file("cli/src/main/A.java", "");
        file("cli/target/weir.jar", "");
        file("bin/weir", Files.readString(Path.of("../bin/weir")));
        stub("java", "echo ran");
        String[] onTerminal = {"/usr/bin/script", "-qec", "bash bin/weir demo", "/dev/null"};

        assertTrue(run(onTerminal).startsWith("weir: archiving classes"));
        assertEquals("ran", run(onTerminal).strip());
    }

    private void stub(String name, String script) {
        assertTrue(file("stubs/" + name, "#!/usr/bin/env bash\n" + script + "\n")
                .toFile()
                .setExecutable(true));
    }

    private String launch() throws IOException, InterruptedException {
        return run("bash", "bin/weir", "demo");
    }

    private String run(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().remove("JAVA_HOME");
        builder.environment().put("PATH", folder.resolve("stubs") + ":" + System.getenv("PATH"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output;
    }
}
