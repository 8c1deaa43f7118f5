package io.weir.cli.trace;

import io.weir.Dedup;
import io.weir.Plan;
import io.weir.WatermarkMode;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The settings of a plan line that all operators share. */
final class TracePlans {
    private TracePlans() {}

    static <B extends Plan.Builder<B>> B readCommonSettings(TraceLine line, B builder) {
        line.optionalNumber("lateness").ifPresent(builder::lateness);
        line.optionalNumber("keyLateness").ifPresent(builder::keyLateness);
        line.optionalNumber("maxJump").ifPresent(builder::maxJump);
        line.optionalChoice("watermarks", WatermarkMode.class).ifPresent(builder::watermarks);
        line.optionalChoice("dedup", Dedup.class).ifPresent(builder::dedup);
        line.optionalChoice("timeUnit", TimeUnit.class).ifPresent(builder::timeUnit);
        if (line.has("maxPayloadBytes")) {
            builder.maxPayloadBytes(line.asInt("maxPayloadBytes", line.value("maxPayloadBytes")));
        }
        return builder;
    }

    /** How many sources each input has. */
    static int[] sources(TraceLine line, int inputs) {
        List<?> counts = line.list("sources");
        if (line.has("sources") && counts.size() != inputs) {
            throw line.error(
                    "\"sources\" must hold one count for each input, as in " + (inputs == 1 ? "[1]" : "[1,1]"));
        }
        int[] sources = new int[inputs];
        for (int i = 0; i < inputs; i++) {
            sources[i] = counts.isEmpty() ? 1 : line.asInt("sources", counts.get(i));
        }
        return sources;
    }
}
