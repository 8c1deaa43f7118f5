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
import io.weir.internal.memory.SharedLeaves;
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
    private final SharedLeaves shared;
    private final JoinRows rows;

    QuickInsert(Workspace workspace, JoinSide[] sides, SharedLeaves shared, JoinRows rows) {
        this.shared = shared;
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
        if (!hasRoomAtEnd(leaf)) {
            // Longer payloads have blobs to free, which is left to the general path.
            if (!Node.isBorrowed(leaf)
                    || message.payload().length() > Long.BYTES
                    || !makeRoom(words, key, root, frontier)) {
                return 0;
            }
            leaf = words[slot];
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

    private boolean makeRoom(long[] words, long key, int root, long frontier) {
        dropSealed(words, key, sides[0], frontier);
        dropSealed(words, key, sides[1], frontier);
        shared.repack(key);
        return memory.direct().length > 0 && hasRoomAtEnd(words[root]);
    }

    /** Drops the sealed events of a shared leaf, up to the first that has more to free than its entry. */
    private void dropSealed(long[] words, long key, JoinSide side, long frontier) {
        int root = (int) side.events.root(key);
        long leaf = words[root];
        long firstUnsealed = side.reach.firstUnsealed(frontier);
        int most = Node.isBorrowed(leaf) ? Node.count(leaf) : 0;
        int sealed = 0;
        for (int at = (int) Node.first(leaf);
                sealed != most && words[at] < firstUnsealed && !Cells.isBlob(words[at + CONTENT]);
                at += STRIDE) {
            sealed++;
        }
        words[root] = Node.skip(leaf, sealed, STRIDE);
        tally.add(Count.HELD_EVENTS, -sealed);
    }

    private static boolean hasRoomAtEnd(long leaf) {
        return Node.skipped(leaf) + Node.count(leaf) < Node.capacity(leaf);
    }
}
