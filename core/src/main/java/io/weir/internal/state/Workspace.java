package io.weir.internal.state;

import io.weir.Plan;
import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Tally;
import io.weir.internal.time.Watermarks;

/** The parts of a shard that every operator is built on. */
public record Workspace(
        Memory memory,
        Blocks blocks,
        Cells cells,
        Tally tally,
        KeyLayout layout,
        Watermarks watermarks,
        KeyClocks clocks,
        Agenda agenda,
        Budget budget) {

    public static Workspace of(Plan<?> plan, Memory memory, Tally tally) {
        Blocks blocks = new Blocks(memory);
        KeyLayout layout = new KeyLayout();
        Watermarks watermarks = new Watermarks(plan);
        Agenda agenda = new Agenda(blocks, layout, watermarks);
        KeyClocks clocks = new KeyClocks(plan, memory, layout, watermarks);
        return new Workspace(
                memory, blocks, new Cells(blocks), tally, layout, watermarks, clocks, agenda, new Budget());
    }
}
