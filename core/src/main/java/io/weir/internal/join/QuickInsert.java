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
import io.weir.internal.memory.PairedSearch;
import io.weir.internal.memory.Search;
import io.weir.internal.memory.SharedLeaves;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.state.Workspace;

/**
 * The usual insert into an eager inner join, in one pass over the memory's own words. It does what {@link IntervalJoin}
 * would, and keeps in registers what cursors keep in fields. Before it changes anything that matters it declines
 * whatever is unusual: paging, a copy, a retracted event, or a leaf that must split.
 */
final class QuickInsert {
    /** How far an insert got. */
    enum Outcome {
        DECLINED,
        /** The event is at {@link #entry()}, and its pairs are still to be sent. */
        STORED,
        DONE
    }

    private static final int STRIDE = PairedSearch.STRIDE;
    private static final int SHORT_LEAF = 12;

    private final Memory memory;
    private final Cells cells;
    private final Tally tally;
    private final JoinSide[] sides;
    private final SharedLeaves shared;
    private final JoinRows rows;
    private final PairedSearch search = new PairedSearch();
    private int entry;

    QuickInsert(Workspace workspace, JoinSide[] sides, SharedLeaves shared, JoinRows rows) {
        this.memory = workspace.memory();
        this.cells = workspace.cells();
        this.tally = workspace.tally();
        this.sides = sides;
        this.shared = shared;
        this.rows = rows;
    }

    static boolean suits(Join plan) {
        return plan.type() == JoinType.INNER
                && plan.emit() != Emit.FINAL
                && (plan.dedup() == Dedup.EXACT || plan.dedup() == Dedup.NONE);
    }

    long entry() {
        return entry;
    }

    /** There must be room, and the event must not be late. */
    Outcome insert(long key, JoinSide side, Message message, long frontier) {
        long[] words = memory.direct();
        if (words.length == 0 || side.log.hasRetracted(key)) {
            return Outcome.DECLINED;
        }
        int root = (int) side.events.root(key);
        int partnerRoot = (int) sides[1 - side.input].events.root(key);
        long latest = side.reach.last(message.time());
        if (Node.height(words[root] | words[partnerRoot]) > 0) {
            return insertInTree(words, key, side, message, root, partnerRoot, latest);
        }
        if (!hasRoomAtEnd(words[root]) && !makeRoom(words, key, root, message, frontier)) {
            return Outcome.DECLINED;
        }
        if (!store(words, root, rank(words, words[root], message.time(), message.id()), message)) {
            return Outcome.DECLINED;
        }
        if (memory.direct() != words) {
            return Outcome.STORED;
        }
        long partners = words[partnerRoot];
        sendPairs(words, key, side, partners, rank(words, partners, latest, Long.MAX_VALUE));
        return Outcome.DONE;
    }

    private Outcome insertInTree(
            long[] words, long key, JoinSide side, Message message, int root, int partnerRoot, long latest) {
        search.search(words, root, message.time(), message.id(), partnerRoot, latest);
        if (!hasRoomAtEnd(words[search.firstSlot()])
                || !store(words, search.firstSlot(), search.firstRank(), message)) {
            return Outcome.DECLINED;
        }
        long partners = words[search.secondSlot()];
        boolean mayReachEarlierLeaf = words[(int) Node.first(partners)] >= side.reach.first(message.time());
        if (memory.direct() != words || mayReachEarlierLeaf) {
            return Outcome.STORED;
        }
        sendPairs(words, key, side, partners, search.secondRank());
        return Outcome.DONE;
    }

    /** Puts the event in a leaf that has room at its end, unless the entry before that place has the same name. */
    private boolean store(long[] words, int slot, int rank, Message message) {
        long leaf = words[slot];
        int gap = (int) Node.first(leaf) + rank * STRIDE;
        if (rank > 0 && words[gap - STRIDE + ID] == message.id() && words[gap - STRIDE] == message.time()) {
            return false;
        }
        int following = Node.count(leaf) - rank;
        if (Node.count(leaf) > SHORT_LEAF) {
            System.arraycopy(words, gap, words, gap + STRIDE, following * STRIDE);
        } else {
            // This loop runs as often as the search's did, so it is predicted; the copying routine's branches are not.
            for (int at = gap + following * STRIDE; at != gap; at -= STRIDE) {
                words[at] = words[at - STRIDE];
                words[at + ID] = words[at - STRIDE + ID];
                words[at + CONTENT] = words[at - STRIDE + CONTENT];
            }
        }
        words[gap] = message.time();
        words[gap + ID] = message.id();
        words[slot] = Node.lengthen(leaf, 1);
        entry = gap;
        // Last and by address, because storing a large payload may start the paging.
        memory.set(gap + CONTENT, cells.store(message.payload()));
        tally.add(Count.HELD_EVENTS, 1);
        return true;
    }

    /** Pairs the new entry with those of a leaf's first {@code rank} entries that are in reach. */
    private void sendPairs(long[] words, long key, JoinSide side, long partners, int rank) {
        long earliest = side.reach.first(words[entry]);
        int first = (int) Node.first(partners);
        for (int at = first + (rank - 1) * STRIDE; at >= first && words[at] >= earliest; at -= STRIDE) {
            if (!Cells.isMark(words[at + CONTENT])) {
                rows.send(1, key, side.input, entry, at);
            }
        }
    }

    private boolean makeRoom(long[] words, long key, int root, Message message, long frontier) {
        // Longer payloads have blobs to free, which is left to the general path.
        if (!Node.isBorrowed(words[root]) || message.payload().length() > Long.BYTES) {
            return false;
        }
        dropSealed(words, key, sides[0], frontier);
        dropSealed(words, key, sides[1], frontier);
        shared.repack(key);
        return memory.direct() == words && hasRoomAtEnd(words[root]);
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

    private static int rank(long[] words, long leaf, long major, long minor) {
        return Search.rank(words, (int) Node.first(leaf), Node.count(leaf), STRIDE, major, minor);
    }

    private static boolean hasRoomAtEnd(long leaf) {
        return Node.skipped(leaf) + Node.count(leaf) < Node.capacity(leaf);
    }
}
