package io.weir.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the Java in the docs true. An example is a program of this module, or a file with Example in its name. */
class DocSnippetsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^\\s*```java\\s*$(.*?)^\\s*```");

    @Test
    void everyJavaBlockIsQuotedFromAnExample() throws IOException {
        List<String> examples = new ArrayList<>();
        for (Path source : examples()) {
            examples.add(squeezed(Files.readString(source)));
        }
        List<String> quoted = new ArrayList<>();
        List<String> invented = new ArrayList<>();
        for (Path page : pages()) {
            for (Matcher block = JAVA_BLOCK.matcher(Files.readString(page)); block.find(); ) {
                String code = squeezed(block.group(1));
                boolean found = examples.stream().anyMatch(example -> example.contains(code));
                (found ? quoted : invented).add(ROOT.relativize(page) + ":" + block.group(1));
            }
        }
        assertEquals(List.of(), invented, "Java that is in no example");
        assertFalse(quoted.isEmpty(), "no Java was found in the docs");
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(filesUnder(ROOT.resolve("README.md"), ".*"));
        pages.addAll(filesUnder(ROOT.resolve("docs"), ".*\\.md"));
        return pages;
    }

    private static List<Path> examples() throws IOException {
        List<Path> sources = new ArrayList<>(filesUnder(Path.of("src/main/java"), ".*\\.java"));
        sources.addAll(filesUnder(ROOT.resolve("examples-kafka/src/main/java"), ".*\\.java"));
        try (Stream<Path> modules = Files.list(ROOT)) {
            for (Path module : modules.toList()) {
                sources.addAll(filesUnder(module.resolve("src"), ".*Example.*\\.java"));
            }
        }
        return sources;
    }

    private static List<Path> filesUnder(Path start, String name) throws IOException {
        if (!Files.exists(start)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(start)) {
            return files.filter(file -> file.getFileName().toString().matches(name))
                    .toList();
        }
    }

    /** The formatter breaks lines by their indentation, which a quotation does not keep. */
    private static String squeezed(String code) {
        return code.replaceAll("\\s+", "");
    }
}
