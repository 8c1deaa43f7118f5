package io.weir.internal.window;

import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.MemorySize;
import io.weir.internal.memory.Tally;
import io.weir.internal.sizing.Arrivals;
import io.weir.internal.store.PageStore;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Plays random events of some keys into real runs, to find the room that {@link MergingSessions} take. A run keeps room that it
 * once needed, and a page of blocks stays for its last one, so that depends on the past in ways that no formula follows well.
 */
final class SessionSample {
    /** The events that the sample holds at once, if that takes no more than {@link #MOST_KEYS}. */
    private static final int HELD_EVENTS = 50_000;

    private static final int MOST_KEYS = 2_000;

    /** With fewer, the pages that are being filled would count for too much. */
    private static final int LEAST_KEYS = 250;

    /** A key with fewer events has one session or none. */
    private static final double LEAST_EVENTS_PER_KEY = 0.25;

    /** The formulas do well for longer runs, whose length varies little. */
    private static final int MOST_PAGES_PER_KEY = 3;

    private static final int TURNOVERS = 8;
    private static final int SEALINGS_PER_TURNOVER = 64;

    /** The sample's unit of time is this share of a turnover, which is how long an event may keep its session open. */
    private static final long TICKS = 1L << 40;

    // A session lies under one of its times, and these words follow.
    private static final int FIRST = 2;
    private static final int LAST = 3;

    private final Memory memory;
    private final long[] roots;

    private final Cursor sessions;

    private final long gap;

    private SessionSample(int keys, double pagesOfKey, int stride, long gap) {
        this.gap = gap;
        // No key takes more than two pages beside four times the room of its sessions.
        long pages = 2L * keys + (long) (4 * keys * pagesOfKey);
        memory = new Memory(MemorySize.of(pages * PageStore.PAGE_BYTES, 0), null, new Tally());
        roots = LongStream.generate(memory::newRoot).limit(keys).toArray();
        sessions = new Cursor(new Blocks(memory), stride);
    }

    static boolean suits(Arrivals arrivals, double gap, int stride) {
        double events = arrivals.flow().keysRecur() ? arrivals.flow().ofKey(arrivals.frontier() + gap) : 0;
        return events >= LEAST_EVENTS_PER_KEY
                && events * LEAST_KEYS <= HELD_EVENTS
                && mostPagesOfKey(arrivals, gap, stride) <= MOST_PAGES_PER_KEY;
    }

    /** The peak pages of all keys' sessions. */
    static double pages(Arrivals arrivals, double gap, int stride) {
        double turnover = arrivals.frontier() + gap;
        double eventsPerKey = arrivals.flow().ofKey(turnover);
        int keys = (int) Math.min(MOST_KEYS, HELD_EVENTS / eventsPerKey);
        SessionSample sample =
                new SessionSample(keys, mostPagesOfKey(arrivals, gap, stride), stride, (long) (gap / turnover * TICKS));
        return sample.play(arrivals, TICKS / turnover, keys * eventsPerKey)
                * (double) arrivals.flow().keys()
                / keys;
    }

    /** Each session has an event, and is a gap from the next. */
    private static double mostPagesOfKey(Arrivals arrivals, double gap, int stride) {
        double turnover = arrivals.frontier() + gap;
        return Math.min(arrivals.flow().ofKey(turnover), turnover / gap) * stride / Blocks.MOST_WORDS;
    }

    private int play(Arrivals arrivals, double ticksPerUnit, double eventsPerTurnover) {
        SplittableRandom random = new SplittableRandom(0);
        int empty = memory.usedPages();
        int peak = empty;
        long now = 0;
        for (int sealing = 1; sealing <= TURNOVERS * SEALINGS_PER_TURNOVER; sealing++) {
            for (; now < sealing * (TICKS / SEALINGS_PER_TURNOVER); now += (long) (TICKS / eventsPerTurnover)) {
                double delay = arrivals.delay(random.nextDouble())
                        + (double) (random.nextBoolean() ? arrivals.flow().stall() : 0);
                long time = now - (long) (delay * ticksPerUnit);
                if (time >= 0) {
                    add(roots[random.nextInt(roots.length)], time);
                }
            }
            peak = Math.max(peak, memory.usedPages());
            sealBefore(now - TICKS);
        }
        return peak - empty;
    }

    private void add(long root, long time) {
        boolean joinsNext = sessions.seek(root, time) && memory.get(sessions.entry() + FIRST) - time <= gap;
        long next = joinsNext ? sessions.entry() : 0;
        if (sessions.previous() && time - memory.get(sessions.entry() + LAST) <= gap) {
            extend(sessions.entry(), joinsNext ? memory.get(next + LAST) : time);
            if (joinsNext && sessions.next()) {
                sessions.remove();
            }
        } else if (joinsNext) {
            extend(next, time);
        } else {
            long session = sessions.insert(root, time, 0);
            memory.set(session + FIRST, time);
            memory.set(session + LAST, time);
        }
    }

    private void extend(long session, long time) {
        memory.set(session + FIRST, Math.min(time, memory.get(session + FIRST)));
        memory.set(session + LAST, Math.max(time, memory.get(session + LAST)));
    }

    private void sealBefore(long time) {
        for (long root : roots) {
            while (sessions.first(root) && memory.get(sessions.entry() + LAST) < time) {
                sessions.remove();
            }
        }
    }
}
