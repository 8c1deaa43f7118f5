package io.weir.internal.join;

import static io.weir.internal.operator.EventRun.CONTENT;
import static io.weir.internal.operator.EventRun.ID;

import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.Message;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Node;
import io.weir.internal.memory.Search;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.operator.EventRun;
import io.weir.internal.state.Workspace;

/**
 * The usual insert into an eager inner join, in one pass over the memory's own words. It does what {@link IntervalJoin}
 * would, and keeps in registers what cursors keep in fields, which halves the cost of an event. Before it changes
 * anything that matters it declines whatever is unusual: paging, a copy, a retracted event, or a node that must move.
 */
final class QuickInsert {
    private static final int STRIDE = EventRun.STATE;

    private static final int FEW = 6;

    private final Memory memory;
    private final Cells cells;
    private final Tally tally;
    private final JoinSide[] sides;
    private final JoinRows rows;

    QuickInsert(Workspace workspace, JoinSide[] sides, JoinRows rows) {
        this.memory = workspace.memory();
        this.cells = workspace.cells();
        this.tally = workspace.tally();
        this.sides = sides;
        this.rows = rows;
    }

    static boolean suits(Join plan) {
        return plan.type() == JoinType.INNER
                && plan.emit() != Emit.FINAL
                && (plan.dedup() == Dedup.EXACT || plan.dedup() == Dedup.NONE);
    }

    /** Stores the event and returns its entry, or returns zero to decline. There must be room. */
    int tryStore(long key, JoinSide side, Message message, long frontier) {
        long[] words = memory.direct();
        if (words.length == 0 || side.log.hasRetracted(key)) {
            return 0;
        }
        long time = message.time();
        long id = message.id();
        int root = (int) side.events.root(key);
        int slot = Search.leafSlot(words, root, time, id);
        long leaf = words[slot];
        if (Node.count(leaf) + Node.skipped(leaf) == Node.capacity(leaf)) {
            leaf = slot == root ? dropSealed(words, leaf, side.reach.firstUnsealed(frontier)) : 0;
            if (leaf == 0) {
                return 0;
            }
            words[slot] = leaf;
        }
        int first = (int) Node.first(leaf);
        int count = Node.count(leaf);
        int rank = Search.rank(words, first, count, STRIDE, time, id);
        int entry = first + rank * STRIDE;
        if (rank > 0 && words[entry - STRIDE] == time && words[entry - STRIDE + ID] == id) {
            return 0;
        }
        if (count - rank > FEW) {
            System.arraycopy(words, entry, words, entry + STRIDE, (count - rank) * STRIDE);
        } else {
            // This loop runs as often as the search's did, so it is predicted; the copying routine's branches are not.
            for (int at = first + count * STRIDE; at != entry; at -= STRIDE) {
                words[at] = words[at - STRIDE];
                words[at + ID] = words[at - STRIDE + ID];
                words[at + CONTENT] = words[at - STRIDE + CONTENT];
            }
        }
        words[entry] = time;
        words[entry + ID] = id;
        words[slot] = Node.lengthen(leaf, 1);
        // Last and by address, because storing a large payload may start the paging.
        memory.set(entry + CONTENT, cells.store(message.payload()));
        tally.add(Count.HELD_EVENTS, 1);
        return entry;
    }

    /** Sends a new entry's pairs, or returns false if its partners may not all be in one leaf. */
    boolean trySendPairs(long key, JoinSide side, long entry, long time) {
        long[] words = memory.direct();
        if (words.length == 0) {
            return false;
        }
        long earliest = side.reach.first(time);
        long latest = side.reach.last(time);
        int root = (int) sides[1 - side.input].events.root(key);
        int slot = Search.leafSlot(words, root, latest, Long.MAX_VALUE);
        int first = (int) Node.first(words[slot]);
        if (slot != root && words[first] >= earliest) {
            return false;
        }
        int rank = Search.rank(words, first, Node.count(words[slot]), STRIDE, latest, Long.MAX_VALUE);
        for (int at = first + (rank - 1) * STRIDE; at >= first && words[at] >= earliest; at -= STRIDE) {
            if (!Cells.isMark(words[at + CONTENT])) {
                rows.send(1, key, side.input, entry, at);
            }
        }
        return true;
    }

    /** Makes room at the end of a lone leaf and returns it, or returns zero if it should change its block instead. */
    private long dropSealed(long[] words, long leaf, long firstUnsealed) {
        int first = (int) Node.first(leaf);
        int count = Node.count(leaf);
        int sealed = 0;
        while (sealed < count && words[first + sealed * STRIDE] < firstUnsealed) {
            if (Cells.isBlob(words[first + sealed++ * STRIDE + CONTENT])) {
                return 0;
            }
        }
        int kept = count - sealed;
        if (kept == Node.capacity(leaf) || Node.isSparse(kept, Node.capacity(leaf))) {
            return 0;
        }
        int block = (int) Node.block(leaf, STRIDE);
        System.arraycopy(words, first + sealed * STRIDE, words, block, kept * STRIDE);
        tally.add(Count.HELD_EVENTS, -sealed);
        return Node.of(block, kept, Node.capacity(leaf), 0);
    }
}
