package io.weir.internal.sizing;

import static io.weir.internal.timeline.TimelineCosts.MOST_LISTED;

import io.weir.internal.timeline.Timeline;
import io.weir.internal.timeline.TimelineCosts;
import java.util.ArrayList;
import java.util.List;

/**
 * What one input's timeline holds, just before its oldest segment and generation go.
 *
 * @param rate the input's own
 * @param events those that are not sealed
 * @param keys those that have state, on any input
 * @param partners how many of its events each event of the other input reads
 */
public record TimelineHolding(
        Timeline.Uses uses, Flow flow, int contentBytes, double rate, double events, double keys, double partners) {

    private static final double SEGMENTS_PER_HALVING = 1.15;

    public Holding holding() {
        if (events == 0 || keys == 0) {
            return Holding.NOTHING;
        }
        double share = rate / flow.rate();
        double stripe = stripe();
        double full = TimelineCosts.eventsPerSegment(contentBytes);
        // Sealed events wait for the rest of their stripe.
        double held = events + rate * stripe;
        double segments = Math.min(held, Math.max(span(held) / stripe, held / full + disorder() / stripe / 2));
        double open = Math.min(segments, 1 + disorder() / stripe);
        double each = TimelineCosts.ofEvent(uses, contentBytes);
        double filled = Math.max(segments, held * each + TimelineCosts.ofSegments(segments));

        List<Pages> pages = new ArrayList<>();
        pages.add(new Pages(open, share));
        // A page is read when its events seal, and by their partners.
        pages.add(new Pages(filled - open, share * (each + partners)));
        pages.add(new Pages(each * lingeringAtFirst(full), 0));
        if (uses.span().isPresent()) {
            addRangeIndex(pages, held, share);
        } else if (uses.named()) {
            double unhashed = flow.idsRise() ? TimelineCosts.MOST_UNHASHED * full / (rate * stripe) : 0;
            if (unhashed < 1) {
                addTables(pages, held, 1 - unhashed, share * (1 - unhashed));
            }
        }
        double saved = Records.ofEvent(stripe / 3, 1 + flow.rate() * disorder() / 3, contentBytes)
                + Records.ofKey(flow, keys) * (1 - 1 / Math.max(1, keys));
        return new Holding(keys, events, 0, 0, events * saved, 0, 0, 0, List.copyOf(pages));
    }

    private double disorder() {
        return 2.0 * (double) flow.meanDelay();
    }

    /**
     * A stream's first segments and generations are as wide as its disorder, and wait for their newest event, so state
     * peaks as they seal. This is the span of that disorder which a stall has not yet outgrown.
     */
    private double disorderAtFirst() {
        return Math.max(0, disorder() - (double) flow.stall());
    }

    /** The sealed events that those segments hold: a fitted number for each time that the stripes have to halve. */
    private double lingeringAtFirst(double full) {
        double halvings = Math.log(Math.max(1, rate * disorderAtFirst() / full)) / Math.log(2);
        return SEGMENTS_PER_HALVING * full * halvings;
    }

    /** The stretch of time that some of the newest events are spread over. */
    private double span(double count) {
        return count / rate + (double) flow.meanDelay();
    }

    /** Stripes narrow until segments no longer fill, or too many are open. Their width is a power of two. */
    private double stripe() {
        double fills = TimelineCosts.eventsPerSegment(contentBytes) / rate;
        double width = Math.max(Math.nextDown(fills), disorder() / TimelineCosts.MOST_OPEN_STRIPES);
        // A segment that is all sealed is freed, however little it holds.
        return Math.max(1, Math.min(Math.scalb(1.0, Math.getExponent(width)), Math.max(fills / 8, events / rate)));
    }

    /** An index with some entries for each event.  */
    private void addTables(List<Pages> pages, double held, double entriesPerEvent, double visits) {
        double live = held * entriesPerEvent;
        double perGeneration = TimelineCosts.entriesPerGeneration(live);
        // A full leaf drops what is sealed, so a small table does not grow to a whole generation.
        double entries = live + Math.min(perGeneration, live / 2);
        double tables = TimelineCosts.ofTables(entries, Math.ceil(span(held) * rate * entriesPerEvent / perGeneration));
        double recent = Math.min(1, (rate * disorder() * entriesPerEvent + perGeneration) / entries);
        pages.add(new Pages(tables * recent, visits));
        pages.add(new Pages(tables * (1 - recent), 0));
        pages.add(new Pages(tables * Math.min(live, rate * disorderAtFirst() / 2 * entriesPerEvent) / entries, 0));
    }

    /** A key's events are in its short list, or in buckets for as long as it is busy. */
    private void addRangeIndex(List<Pages> pages, double held, double share) {
        double mean = events / (flow.keysRecur() ? (double) flow.keys() : keys);
        double overflows = Runs.expected(mean, length -> length > MOST_LISTED ? 1 : 0);
        double calms = Runs.expected(mean / share, length -> length <= MOST_LISTED ? 1 : 0);
        double busy = overflows == 0 ? 0 : overflows / (overflows + calms);
        double lists = busy * TimelineCosts.ofList(MOST_LISTED) + (busy == 1 ? 0 : (1 - busy) * listPages(mean, share));
        // Each event reads the lists of both inputs.
        pages.add(new Pages(keys * lists, 1 - busy));
        if (busy * held < 1) {
            return;
        }
        double width = TimelineCosts.bucketWidth(uses.span().orElseThrow());
        double inBucket = mean * Math.min(1, width * rate / events);
        double ending = Math.min(events, rate * width);
        addTables(pages, busy * (held + ending), -Math.expm1(-inBucket) / inBucket, busy);
        double crowded = busy * Runs.expected(inBucket, length -> length > TimelineCosts.LONGEST_CHAIN ? 1 : 0);
        double disorder = flow.keysRecur() ? share * flow.disorder() : 0;
        pages.add(
                new Pages(keys * Runs.flowing(crowded * held / keys, TimelineCosts.CROWDED_STRIDE, disorder), crowded));
    }

    /** A list gets a block when two of its events first overlap, and keeps one for as long as the key lives. */
    private double listPages(double mean, double share) {
        if (!flow.keysRecur()) {
            double each = flow.eventsPerKey() * share;
            return Math.max(0, Math.min(1, each - 1)) * TimelineCosts.ofList((int) Math.ceil(each));
        }
        double overlaps = share * Math.exp(mean / share) * -Math.expm1(-mean);
        return (1 - 1 / (1 + overlaps)) * TimelineCosts.ofSettledList(mean);
    }
}
