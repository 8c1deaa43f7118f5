package io.weir.monitor.internal.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prometheus's text format, version 0.0.4. */
public final class Prometheus {
    private Prometheus() {}

    public static String textOf(List<Family> families) {
        StringBuilder text = new StringBuilder();
        for (Family family : families) {
            if (family.series().isEmpty()) {
                continue;
            }
            String name = family.name().replace('.', '_')
                    + suffix(family.unit())
                    + (family.type() == Family.Type.COUNTER ? "_total" : "");
            text.append("# HELP " + name + " " + family.help() + "\n");
            text.append("# TYPE " + name + " " + family.type().name().toLowerCase(Locale.ROOT) + "\n");
            for (Family.Series series : family.series()) {
                text.append(name + suffix(series.part()) + labels(series.tags()) + " " + number(series.value()) + "\n");
            }
        }
        return text.toString();
    }

    private static String suffix(String word) {
        return word.isEmpty() ? "" : "_" + word;
    }

    private static String labels(Map<String, String> tags) {
        return tags.isEmpty()
                ? ""
                : tags.entrySet().stream()
                        .map(tag -> tag.getKey() + "=\"" + escape(tag.getValue()) + "\"")
                        .collect(joining(",", "{", "}"));
    }

    private static String escape(String value) {
        return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }

    private static String number(double value) {
        if (Double.isFinite(value)) {
            return Json.plain(value);
        }
        return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
    }
}
