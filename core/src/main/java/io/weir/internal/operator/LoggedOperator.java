package io.weir.internal.operator;

import io.weir.Bytes;
import io.weir.Dedup;
import io.weir.Message;
import io.weir.Reason;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Budget;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.Agenda;
import io.weir.internal.state.Workspace;
import io.weir.internal.timeline.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * An operator that keeps its events in {@link EventLog}s. This class gives the verdicts; a subclass hears of each event
 * that becomes live or stops being so.
 */
public abstract class LoggedOperator implements Operator {
    protected final Memory memory;
    protected final Agenda agenda;
    protected final Budget budget;

    protected LoggedOperator(Workspace workspace) {
        memory = workspace.memory();
        agenda = workspace.agenda();
        budget = workspace.budget();
    }

    protected abstract EventLog log(int input);

    /** What an input's timeline must be able to do, or null if its events are laid out by key. */
    public final Timeline.@Nullable Uses timelineUses(int input) {
        return log(input) instanceof TimedLog timed ? timed.uses : null;
    }

    /** All that two versions of an event are compared by, as one run of bytes. */
    protected Bytes contentOf(int input, Message message) {
        return message.payload();
    }

    /** An event has become live, and is the log's current one. */
    protected abstract void arrived(long key, int input, long entry);

    /** A live event is about to be retracted or replaced. It is the log's current one, and must stay so. */
    protected abstract void leaving(long key, int input, long entry);

    /** The event that was {@link #leaving} has gone, and its correction, if it has one, has {@link #arrived}. */
    protected void left(long key, int input, long time) {}

    @Override
    public @Nullable Reason insert(long key, int input, Message message, long frontier, boolean hasRoom) {
        EventLog log = log(input);
        Bytes content = contentOf(input, message);
        EventLog.Finding finding = log.examineInsert(key, message.time(), message.id(), content, frontier);
        if (finding == EventLog.Finding.NEW && hasRoom) {
            arrived(key, input, log.add(key, message.time(), message.id(), content));
        } else if (finding == EventLog.Finding.DUPLICATE) {
            return Reason.DUPLICATE;
        } else if (finding == EventLog.Finding.CONFLICT) {
            return Reason.CONFLICT;
        } else if (!hasRoom) {
            return Reason.FULL;
        } else if (finding == EventLog.Finding.CANCELLED) {
            log.addCancelled(key, content);
        } else {
            replace(key, input, message, content);
        }
        return null;
    }

    /** Puts a correction in the place of the log's current event. */
    protected void replace(long key, int input, Message message, Bytes content) {
        EventLog log = log(input);
        long oldTime = memory.get(log.current());
        leaving(key, input, log.current());
        log.removeReplaced();
        arrived(key, input, log.add(key, message.time(), message.id(), content));
        left(key, input, oldTime);
    }

    /** As {@link #replace}, but the correction arrives before the old version leaves, so that no runner-up shows in between. */
    protected final void replaceNewFirst(long key, int input, KeyedLog log, Message message, Bytes content) {
        Cursor cursor = log.cursor();
        long oldTime = cursor.major();
        arrived(key, input, log.add(key, message.time(), message.id(), content));
        cursor.seek(log.events().root(key), oldTime, message.id());
        leaving(key, input, cursor.entry());
        log.removeReplaced();
    }

    @Override
    public @Nullable Reason retract(long key, int input, Message message, long frontier, boolean hasRoom) {
        EventLog log = log(input);
        EventLog.Finding finding = log.dedup == Dedup.NONE
                ? log.examineRemoval(key, message.time(), message.id(), contentOf(input, message))
                : log.examineRetraction(key, message.time(), message.id(), frontier);
        if (finding == EventLog.Finding.DUPLICATE) {
            return Reason.DUPLICATE;
        }
        if (finding == EventLog.Finding.LIVE) {
            long time = memory.get(log.current());
            leaving(key, input, log.current());
            log.retract(key, hasRoom);
            left(key, input, time);
        } else if (log.dedup != Dedup.EXACT) {
            return Reason.UNKNOWN;
        } else if (hasRoom) {
            log.addEarlyRetraction(message.time(), message.id());
        } else {
            return Reason.FULL;
        }
        // Not lazily: unlike events, retracted ones are not cleaned up by the inserts that follow.
        if (log.hasRetracted(key)) {
            agenda.sealBy(key, lateAfter(message.time()));
        } else if (log.dedup == Dedup.EXACT) {
            log.sealBy(key, lateAfter(message.time()));
        }
        return null;
    }

    @Override
    public long touch(long key, int input, Message message, int depth) {
        return log(input).touch(key, message.time(), message.id(), depth);
    }

    @Override
    public void audit(Audit audit, EventLog.Holds holds) {
        log(0).audit(audit, holds);
    }

    /** Does an input's part of {@link #settle} for its retracted events, and returns whether any are left. */
    protected final boolean settleRetracted(long key, int input, long frontier) {
        long due = log(input).expireRetracted(key, frontier);
        agenda.sealBy(key, due);
        return due != Long.MAX_VALUE;
    }
}
