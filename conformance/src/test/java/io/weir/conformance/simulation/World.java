package io.weir.conformance.simulation;

import io.weir.SnapshotException;
import io.weir.conformance.generate.Dice;
import io.weir.conformance.generate.Shape;
import io.weir.conformance.harness.Adapter;
import io.weir.conformance.harness.Laws;
import io.weir.conformance.harness.Run;
import io.weir.conformance.trace.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;

/** One simulated run: what the engines that follow one another on a trace have in common. */
record World(Adapter<?> adapter, Trace trace, Dice dice, Faults faults, Disk disk, History history, Census census) {
    /** Takes a trace through as many lives as the faults call for, and throws if their output breaks a law. */
    static Run simulate(Scenario scenario, Trace trace, Census census) {
        Dice dice = new Dice(scenario.luck());
        Faults faults = new Faults(dice, census, scenario.trace().steps().size());
        boolean usesFiles = dice.oneIn(200);
        boolean watchesClosely = dice.oneIn(16);
        // The twin cannot tell whether a full event found room for its key's watermark.
        boolean mayFill = trace.plan().number("keyLateness").isEmpty()
                && (scenario.shape() == Shape.HEAVY || scenario.shape() == Shape.WARM || dice.oneIn(10));
        History history = new History();
        try (Disk disk = usesFiles ? new FileDisk() : new HeapDisk(dice, faults)) {
            new World(scenario.adapter(), trace, dice, faults, disk, history, census).runLives(mayFill);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted", e);
        }
        Run run = history.run();
        Laws.require(mayFill || run.full().isEmpty(), "full although there was room");
        Laws.check(trace, run, watchesClosely);
        census.note("seeds of " + scenario.adapter().operator());
        census.add("seeds with snapshots in real files", usesFiles ? 1 : 0);
        census.add("messages", trace.steps().size());
        census.add("messages refused as full", run.full().size());
        census.add("rows", run.lastTally().rows());
        return run;
    }

    private void runLives(boolean mayFill) throws IOException, InterruptedException {
        int savedOnShards = 0;
        boolean drained = false;
        while (!drained) {
            Machine machine = Machine.pick(dice, mayFill);
            int position = history.position();
            try {
                drained = new Life(this, machine).live();
            } catch (SnapshotException refusal) {
                if (refusal.problem() != SnapshotException.Problem.NO_ROOM || !machine.canFill()) {
                    throw refusal;
                }
                census.note("restores refused for lack of room");
                continue;
            }
            census.add(
                    "restarts on another number of shards", position > 0 && machine.shards() != savedOnShards ? 1 : 0);
            savedOnShards = history.position() > position ? machine.shards() : savedOnShards;
        }
    }
}
