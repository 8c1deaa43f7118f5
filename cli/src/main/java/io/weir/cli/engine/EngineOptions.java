package io.weir.cli.engine;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.weir.Engine;
import io.weir.EngineBuilder;
import io.weir.Listener;
import io.weir.Observer;
import io.weir.Plan;
import io.weir.Row;
import io.weir.Spill;
import io.weir.Tap;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.shell.Sizes;
import io.weir.internal.store.ScratchDirectory;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import io.weir.ring.RingEngine;
import io.weir.spill.ChronicleSpill;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.agrona.concurrent.SleepingIdleStrategy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for memory, spill and shards, as a picocli mixin. None of them changes a result. */
public final class EngineOptions {
    private static final long DEFAULT_MEMORY_BYTES = 256L << 20;
    private static final long NAP_NS = 500_000;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Sizes.class,
            description = "The cap on engine state, not on the JVM (default: 256M).")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--spill",
            paramLabel = "DIR",
            description = "Where state beyond the cap goes (default: the temporary directory).")
    private @Nullable Path spillDirectory;

    @Option(
            names = "--spill-store",
            paramLabel = "STORE",
            description = "chronicle or file (default: chronicle, if this runtime can load it).")
    private @Nullable SpillStore spillStore;

    @Option(
            names = "--spill-limit",
            paramLabel = "SIZE",
            converter = Sizes.class,
            description = "The most to spill; past it rows are refused as full.")
    private @Nullable Long spillLimitBytes;

    @Option(names = "--no-spill", description = "Never use the disk; rows past the cap are refused as full.")
    private boolean noSpill;

    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "Engine threads (default: 1); 0 runs it on the reading thread.")
    private int shards = 1;

    private final List<Tap> taps = new ArrayList<>();
    private boolean spillIsCertain;
    private boolean inBatches;
    private @Nullable Path snapshot;
    private @Nullable StandIn standIn;
    private @Nullable Observer observer;

    /** Gives the engine a tap, unless it is null. {@return these options} */
    public EngineOptions tap(@Nullable Tap tap) {
        if (tap != null) {
            taps.add(tap);
        }
        return this;
    }

    /** Gives the engine an observer, or with null none. {@return these options} */
    public EngineOptions observer(@Nullable Observer given) {
        observer = given;
        return this;
    }

    /** Sets a small default cap, and has the spill opened at the start so that no timing includes that. */
    public void expectSpill(long defaultMemoryBytes) {
        memoryBytes = memoryBytes == null ? defaultMemoryBytes : memoryBytes;
        spillIsCertain = true;
    }

    /** Sets the cap whatever the flags say, and has the spill opened at the start. */
    public void capAt(long capBytes) {
        memoryBytes = capBytes;
        spillIsCertain = true;
    }

    /**
     * Says whether nobody waits for any one row. A shard that has caught up then sleeps, which leaves its core to the
     * compiler and keeps it off the slots that are being written.
     */
    public void workInBatches(boolean batches) {
        inBatches = batches;
    }

    /** Has the engine start from a snapshot, or with null from nothing. */
    public void restoreFrom(@Nullable Path file) {
        snapshot = file;
    }

    /** Has {@link #start} ask a stand-in for its engine, or with null start a real one again. */
    public void replaceWith(@Nullable StandIn other) {
        standIn = other;
    }

    /** {@return how many listeners {@link #start} asks for} */
    public int listeners() {
        return Math.max(1, shards);
    }

    /**
     * Starts an engine that one thread will feed. The caller closes it.
     *
     * @param listeners gives the listener of each shard, or of shard 0 on the caller's thread
     * @throws Failure if the flags cannot work
     */
    public <R extends Row> Engine start(Plan<R> plan, IntFunction<Listener<R>> listeners, Console console) {
        if (shards < 0) {
            throw Failure.usage("--shards must be 0 or more, not " + shards);
        }
        if (noSpill && (spillDirectory != null || spillLimitBytes != null)) {
            throw Failure.usage("--no-spill cannot go with --spill or --spill-limit");
        }
        if (noSpill && spillStore != null) {
            throw Failure.usage("--no-spill cannot go with --spill-store");
        }
        if (standIn != null) {
            return standIn.start(plan);
        }
        try {
            return shards == 0
                    ? configure(LocalEngine.builder(plan), console).start(listeners.apply(0))
                    : configure(ring(plan), console).start(listeners);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("the engine cannot start: " + e.getMessage());
        }
    }

    /** Opens a nameless file beside the spill, for something of the tool's own that has outgrown its memory. */
    public FileChannel openScratch(String purpose) {
        if (noSpill) {
            throw Failure.usage(purpose + " needs the disk for this much input, which --no-spill forbids");
        }
        return ScratchDirectory.ofSpill(directory())
                .open(file -> FileChannel.open(file.toPath(), READ, WRITE, DELETE_ON_CLOSE));
    }

    public Scratch scratch() {
        return new Scratch() {
            @Override
            public FileChannel open(String purpose) {
                return openScratch(purpose);
            }

            @Override
            public boolean isAllowed() {
                return !noSpill;
            }
        };
    }

    private <R extends Row> RingEngine.Builder<R> ring(Plan<R> plan) {
        RingEngine.Builder<R> ring = RingEngine.builder(plan).shards(shards).singleProducer();
        return inBatches ? ring.idleStrategy(() -> new SleepingIdleStrategy(NAP_NS)) : ring;
    }

    private <B extends EngineBuilder<B>> B configure(B builder, Console console) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        if (memoryBytes != null && memoryBytes > heapBytes) {
            throw Failure.usage("--memory " + Sizes.format(memoryBytes) + " is more than the JVM's heap of "
                    + Sizes.format(heapBytes) + "; lower it, or raise the heap with JAVA_OPTS=-Xmx...");
        }
        builder.memory(capBytes());
        taps.forEach(builder::tap);
        if (observer != null) {
            builder.observer(observer);
        }
        if (snapshot != null) {
            builder.restore(snapshot);
        }
        return noSpill ? builder : builder.spill(spill(console));
    }

    public long capBytes() {
        return memoryBytes == null
                ? Math.min(DEFAULT_MEMORY_BYTES, Runtime.getRuntime().maxMemory() / 3)
                : memoryBytes;
    }

    /** {@return the spill with its limit} It does not ask whether {@code --no-spill} forbids one. */
    public Spill spill(Console console) {
        Spill spill = spillIn(directory(), console);
        return spillLimitBytes == null ? spill : spill.limit(spillLimitBytes);
    }

    /** {@return a spill for the planner's many short runs} It is plain files unless a flag says otherwise. */
    public Spill spillForTrials(Path directory, Console console) {
        return spillStore == null ? FileSpill.in(directory) : spillIn(directory, console);
    }

    /** {@return whether the engine has threads of its own} */
    public boolean hasThreads() {
        return shards > 0;
    }

    public boolean forbidsDisk() {
        return noSpill;
    }

    private Spill spillIn(Path directory, Console console) {
        if (spillStore == SpillStore.FILE) {
            return FileSpill.in(directory);
        }
        Optional<String> unavailable = ChronicleSpill.unavailableReason();
        if (unavailable.isPresent()) {
            if (spillStore == SpillStore.CHRONICLE) {
                throw Failure.usage("--spill-store chronicle cannot work here: " + unavailable.get());
            }
            console.note("any spill goes to plain files, not Chronicle Map: " + unavailable.get());
            return FileSpill.in(directory);
        }
        ChronicleSpill spill = ChronicleSpill.in(directory);
        return spillIsCertain ? spill : spill.openOnDemand();
    }

    private synchronized Path directory() {
        if (spillDirectory == null) {
            // Spill files are private and nameless. A directory made for them would outlive a killed process.
            spillDirectory = Path.of(System.getProperty("java.io.tmpdir"));
        }
        if (!Files.isDirectory(spillDirectory) || !Files.isWritable(spillDirectory)) {
            throw Failure.usage("the spill directory " + spillDirectory + " "
                    + (!Files.exists(spillDirectory)
                            ? "does not exist"
                            : Files.isDirectory(spillDirectory) ? "is read-only" : "is not a directory"));
        }
        return spillDirectory;
    }
}
