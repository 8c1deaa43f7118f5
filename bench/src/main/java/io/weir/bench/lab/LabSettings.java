package io.weir.bench.lab;

import io.weir.bench.workload.Encoding;
import io.weir.bench.workload.Entrant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code bench/run}. Each experiment says which of those that change a workload it takes. */
public final class LabSettings {
    @Option(names = "--quick", description = "Shorter runs, and less time for a slow peer to fill its state.")
    boolean quick;

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Run just these contenders.")
    List<String> only = new ArrayList<>();

    @Option(names = "--without", split = ",", paramLabel = "NAME", description = "Leave these out of every race.")
    List<String> without = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "BUILD",
            description = "Compare Weir's rates with those of another checkout or a commit, in turns.")
    @Nullable
    String against;

    @Option(names = "--rounds", paramLabel = "N", description = "The turns that each build takes (6).")
    int rounds = 6;

    @Option(names = "--keys", paramLabel = "N", description = "Keys; the join's bounds grow in proportion.")
    @Nullable
    Integer keys;

    @Option(names = "--disorder", paramLabel = "N", description = "The greatest delay, and so the lateness.")
    @Nullable
    Integer disorder;

    @Option(names = "--payload", paramLabel = "BYTES", description = "Payload length, from 8 to 65536.")
    @Nullable
    Integer payload;

    @Option(names = "--long-keys", description = "Keys are longs, not text.")
    boolean longKeys;

    @Option(names = "--data", paramLabel = "DIR", description = "Where the real ticks are; ../shared/data by default.")
    Path data = Path.of("../shared/data");

    @Option(names = "--rate", paramLabel = "N", description = "Measure latency at this many events a second.")
    @Nullable
    Integer rate;

    @Option(names = "--shards", paramLabel = "N", description = "Shards behind the ring.")
    @Nullable
    Integer shards;

    @Option(
            names = "--cap",
            paramLabel = "SIZE",
            converter = Cap.Converter.class,
            description = "Weir's cap, with a spill: a size (4M) or a share of the state (1/10).")
    @Nullable
    Cap cap;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "The length of each open-loop run (60), or of epsilon (600).")
    @Nullable
    Integer seconds;

    @Option(names = "--prof", paramLabel = "NAME[:OPTIONS]", description = "Attach a JMH profiler, such as stack.")
    List<String> profilers = new ArrayList<>();

    @Option(names = "--jvm-flag", paramLabel = "FLAG", description = "Another flag for every measured JVM.")
    List<String> jvmFlags = new ArrayList<>();

    /** Refuses numbers that no workload can have. */
    public void validate() {
        check("--keys", keys, 1, 1_000_000);
        check("--disorder", disorder, 0, 10_000_000);
        check("--payload", payload, 8, 65_536);
        check("--rate", rate, 1_000, 1_000_000_000);
        check("--shards", shards, 1, 64);
        check("--rounds", rounds, 2, 1_000);
        check("--seconds", seconds, 1, 86_400);
    }

    public boolean quick() {
        return quick;
    }

    /** The length of a timed stretch, which {@code --quick} halves. */
    public Duration span(long millis) {
        return Duration.ofMillis(quick ? millis / 2 : millis);
    }

    /** The length of an open-loop run whose tail is held to a target. */
    public long tailMillis() {
        return 1_000L * seconds(quick ? 2 : 60);
    }

    /** How long a contender may take to fill its state before it is measured. */
    public Duration fillLimit() {
        return Duration.ofSeconds(quick ? 8 : 60);
    }

    public int keys(int usual) {
        return keys == null ? usual : keys;
    }

    public int disorder(int usual) {
        return disorder == null ? usual : disorder;
    }

    public Encoding encoding(Encoding usual) {
        return new Encoding(usual.textKeys() && !longKeys, payload == null ? usual.payloadBytes() : payload);
    }

    public Optional<String> against() {
        return Optional.ofNullable(against);
    }

    public Path data() {
        return data;
    }

    public int shards(int usual) {
        return shards == null ? usual : shards;
    }

    public int seconds(int usual) {
        return seconds == null ? usual : seconds;
    }

    public OptionalInt rate() {
        return rate == null ? OptionalInt.empty() : OptionalInt.of(rate);
    }

    public long rate(long usual) {
        return rate == null ? usual : rate;
    }

    public Optional<Cap> cap() {
        return Optional.ofNullable(cap);
    }

    public boolean leavesOut(String name) {
        return without.contains(name);
    }

    /** The entrants that {@code --only} and {@code --without} leave. A comparison of builds needs no rivals. */
    public List<Entrant> chosen(List<Entrant> entrants) {
        return chosen(entrants, Entrant::name).stream()
                .filter(each -> !without.contains(each.name()))
                .filter(each -> against == null || each.role() == Entrant.Role.WEIR || !only.isEmpty())
                .toList();
    }

    public <T> List<T> chosen(List<T> all, Function<T, String> nameOf) {
        List<String> names = all.stream().map(nameOf).toList();
        // Weir's default is one event at a time, so both names mean the same contender.
        List<String> wanted = only.stream()
                .map(name -> name.equals("unbatched") ? "weir" : name)
                .toList();
        for (String name : wanted) {
            if (!names.contains(name)) {
                throw new IllegalArgumentException(
                        "--only names '" + name + "', but here there are only " + String.join(", ", names));
            }
        }
        return all.stream()
                .filter(each -> wanted.isEmpty() || wanted.contains(nameOf.apply(each)))
                .toList();
    }

    private static void check(String flag, @Nullable Integer value, int least, int greatest) {
        if (value != null && (value < least || value > greatest)) {
            throw new IllegalArgumentException(flag + " must be from " + least + " to " + greatest + ", not " + value);
        }
    }
}
