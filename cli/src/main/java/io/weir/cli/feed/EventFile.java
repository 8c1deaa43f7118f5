package io.weir.cli.feed;

import io.weir.Engine;
import io.weir.Message;
import io.weir.Op;
import io.weir.Side;
import io.weir.Source;
import io.weir.cli.read.InputFile;
import io.weir.cli.read.Names;
import io.weir.cli.read.PathColumns;
import io.weir.cli.read.ReadSettings;
import io.weir.cli.read.Readers;
import io.weir.cli.read.RowReader;
import io.weir.cli.shell.Failure;
import io.weir.cli.state.SavedState;
import io.weir.cli.text.Decimal;
import io.weir.cli.text.Slice;
import io.weir.cli.text.TypedDuration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One file as one source of events. A command opens its files, asks for any further columns, {@linkplain #survey
 * surveys} them together, and says {@linkplain #content what a row carries}; a {@link Feed} then sends them.
 */
public final class EventFile implements AutoCloseable {
    final Message message = new Message();

    private final InputOptions options;
    private final RowReader reader;
    private final Survey survey;
    private final @Nullable Side joinSide;
    private final Condition[] conditions;
    private final InputColumn[] conditionColumns;
    private final TimeColumn time;
    private final Identity identity;
    private final @Nullable TimeColumn arrival;
    private final @Nullable InputColumn diff;
    private Consumer<Message> content = message -> {};
    private @Nullable Function<Engine, Source> pipelineSource;
    private boolean keepsUntimed;
    private String adviceIfUntimed = "";
    private boolean untimed;
    private boolean idsAreNamed;

    private EventFile(RowReader reader, InputOptions options, String timeName, @Nullable Side joinSide) {
        this.options = options;
        this.reader = reader;
        this.joinSide = joinSide;
        survey = new Survey(reader);
        time = new TimeColumn(column(timeName), options.timeUnit, options, this::keyHash);
        survey.times.add(time);
        List<InputColumn> key = options.key.stream()
                .map(name -> options.keyType == KeyType.NUMBER ? numberColumn(name) : column(name))
                .toList();
        identity = new Identity(
                key, options.keyType, options.id.stream().map(this::column).toList(), joinSide);
        conditions = options.where.stream()
                .map(typed -> new Condition(typed, options))
                .toArray(Condition[]::new);
        survey.conditions.addAll(List.of(conditions));
        conditionColumns = new InputColumn[conditions.length];
        for (int i = 0; i < conditions.length; i++) {
            String name = conditions[i].column();
            conditionColumns[i] = conditions[i].isNumeric() ? numberColumn(name) : column(name);
        }
        diff = options.diff == null || options.diff.equals("none") ? null : column(options.diff);
        arrival = options.arrival == null
                ? null
                : new TimeColumn(column(options.arrival), null, options, this::keyHash).withOptionalPattern();
        if (arrival != null) {
            survey.times.add(arrival);
        }
    }

    /**
     * Opens a file and finds its columns.
     *
     * @param joinSide its side, or null outside a join
     * @param fromPath the columns of its path that the output shows
     */
    public static EventFile open(
            InputFile input, InputOptions options, int maxRowBytes, @Nullable Side joinSide, List<String> fromPath) {
        if (options.time == null) {
            throw Failure.usage("--time must name the column of " + input.name() + " that holds the event time");
        }
        List<String> wanted = new ArrayList<>(List.of(options.time));
        wanted.addAll(options.key);
        wanted.addAll(options.id);
        RowReader reader = Readers.open(
                input,
                new ReadSettings(
                        wanted,
                        options.columns,
                        separator(options),
                        options.encoding,
                        maxRowBytes,
                        options.explode,
                        fromPath));
        try {
            return new EventFile(reader, options, options.time, joinSide);
        } catch (Failure e) {
            reader.close();
            throw e;
        }
    }

    /** {@return whether the file's name is part of each row's key or id} */
    public boolean goesByItsName() {
        return (options.key.contains(PathColumns.FILE) || options.id.contains(PathColumns.FILE))
                && !reader.columns().contains(PathColumns.FILE);
    }

    /**
     * Looks ahead in all files of a run, and settles how their times become ticks.
     *
     * @param spans every duration that the run will ask the scale about
     */
    public static TimeScale survey(List<EventFile> files, List<TypedDuration> spans) {
        return survey(files, spans, () -> {});
    }

    /** The same, with a step before the times are settled, in which a file may {@linkplain #learnTime learn} more. */
    public static TimeScale survey(List<EventFile> files, List<TypedDuration> spans, Runnable beforeSettling) {
        List<TimeColumn> arrivals = new ArrayList<>();
        KeySpellings spellings = new KeySpellings();
        for (EventFile file : files) {
            file.identity.watchWith(spellings);
            file.survey.run(file::passesFilter, files.size() > 1);
            if (file.options.diff == null && file.survey.looksLikeChangelog()) {
                throw Failure.usage(file.reader.input().name() + " starts with a diff column of 1 and -1; give --diff "
                        + file.reader.columns().get(0)
                        + " to apply its retractions, or --diff none to read it as data");
            }
            if (file.arrival != null) {
                arrivals.add(file.arrival);
            }
        }
        if (!arrivals.isEmpty() && arrivals.size() < files.size()) {
            throw Failure.usage("--arrival must be given for every file, or for none");
        }
        beforeSettling.run();
        TimeScale.align(arrivals);
        return new TimeScale(files.stream().map(file -> file.time).toList(), spans);
    }

    /** {@return the scale of the arrival columns, settled again so that a duration can be applied to them} */
    static TimeScale arrivalScale(List<EventFile> files, TypedDuration span) {
        List<TimeColumn> arrivals = new ArrayList<>();
        for (EventFile file : files) {
            arrivals.add(Objects.requireNonNull(file.arrival).withFallbackUnit(file.options.timeUnit));
        }
        return new TimeScale(arrivals, List.of(span));
    }

    /** {@return a column of text} Ask before the survey. */
    public InputColumn column(String name) {
        InputColumn column = new InputColumn(reader, name, options);
        survey.columns.add(column);
        return column;
    }

    /** {@return a column whose decimal mark the survey will work out} Ask before the survey. */
    public InputColumn numberColumn(String name) {
        InputColumn column = column(name);
        survey.numbers.add(column);
        return column;
    }

    /** Adds to what gives an insert its payload, and anything else but key, time and id, from the current row. */
    public void content(Consumer<Message> fromRow) {
        content = content.andThen(fromRow);
    }

    /** Has the survey call back on each row that it looks at. */
    public void onSample(Runnable action) {
        survey.onSample = action;
    }

    /** Says that its rows go to an input of a pipeline. */
    public void sendTo(io.weir.pipeline.InputTable input) {
        pipelineSource = input::source;
    }

    /** {@return where its rows go, given its place among the files of its side} */
    Source sourceIn(Engine engine, int index) {
        if (pipelineSource != null) {
            return pipelineSource.apply(engine);
        }
        return joinSide == null ? engine.source(index) : engine.source(joinSide, index);
    }

    /** Says that the file is an outer side of a join, whose rows can be written without a time if the user wants. */
    public void useAsOuterSide(boolean keepUntimed) {
        if (keepUntimed && diff != null) {
            throw Failure.usage("--keep-untimed cannot go with --diff: a retraction finds its row by the time");
        }
        keepsUntimed = keepUntimed;
        adviceIfUntimed = "; --keep-untimed writes such a row as unmatched";
    }

    /** Says that rows name each other by {@link #idOf}, so an id must follow from its text alone. */
    public void keepDigests() {
        idsAreNamed = true;
    }

    /** Has the text of each key that is too long for the engine put in a store. */
    public void keepLongKeysIn(LongKeys store) {
        identity.keepLongKeysIn(store);
    }

    /** {@return the name of the time column, as it was typed} */
    public String timeName() {
        return String.valueOf(options.time);
    }

    /** {@return the ticks of a trimmed copy of a time cell}, or throws {@link io.weir.cli.text.BadValue}. */
    public long ticksOf(Slice text) {
        return time.ticksOf(text);
    }

    public boolean hasTimes() {
        return time.kind() != TimeColumn.Kind.NONE;
    }

    /** Takes a time from elsewhere as a sample of its own, and returns whether their spelling is now settled. */
    public boolean learnTime(Slice text) {
        if (!text.isEmpty()) {
            time.observe(text);
        }
        return hasTimes() && !time.isUndecided();
    }

    public RowReader reader() {
        return reader;
    }

    public boolean hasId() {
        return identity.hasId();
    }

    /** {@return the id of a row whose one id column holds this text} */
    public long idOf(Slice text) {
        return identity.idOf(text);
    }

    public boolean canRetract() {
        return diff != null;
    }

    /** {@return whether this is the column that tells a retraction from an insert} */
    public boolean isDiff(String column) {
        return diff != null && Names.loose(diff.name()).equals(Names.loose(column));
    }

    /** {@return what was worked out about the file that the user should know} */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        reader.notes().forEach(note -> notes.add(reader.input().name() + " " + note));
        for (InputColumn column : survey.columns) {
            if (column.numbers().hasAssumedPoint() && !reader.isJson() && reader.typeOf(column.name()) == null) {
                notes.add(
                        column
                                + " has points only before three digits, as in 1.234, and was read as fractions; --decimal settles it");
            }
        }
        if (time.metClockChange()) {
            notes.add(time + " has times that the clocks skipped or repeated; they took the offset before the change"
                    + (options.repeatedHour == null
                            ? ", and --repeated-hour in-order tells the repeated ones apart"
                            : ""));
        }
        return notes;
    }

    @Override
    public void close() {
        reader.close();
    }

    @Nullable
    public Side joinSide() {
        return joinSide;
    }

    boolean passesFilter() {
        for (int i = 0; i < conditions.length; i++) {
            if (!conditions[i].holdsFor(conditionColumns[i])) {
                return false;
            }
        }
        return true;
    }

    /** Makes the current row into the message. */
    void fillMessage() {
        untimed = keepsUntimed && time.isEmpty();
        if (untimed) {
            identity.setUntimedKey(message);
        } else {
            identity.setKey(message);
            message.time(time.ticks(adviceIfUntimed));
        }
        message.id(goesByPosition() ? reader.ordinal() : identity.id());
        if (diff != null) {
            message.op(opOf(diff));
        }
        content.accept(message);
    }

    /** {@return whether the message has no time, and needs any that is not late} */
    boolean isUntimed() {
        return untimed;
    }

    /** {@return whether the message has no id but its place in the file} */
    boolean goesByPosition() {
        return untimed || !identity.hasId();
    }

    /** {@return whether the message's id is a digest that another number may replace} */
    boolean hasTextId() {
        return !idsAreNamed && identity.wasDigest();
    }

    long keyHash() {
        return identity.keyHash();
    }

    boolean hasArrival() {
        return arrival != null;
    }

    long arrival() {
        return arrival == null ? 0 : arrival.ticks("");
    }

    /** {@return the columns in which a retraction differs from the row that it retracts} */
    List<String> bookkeepingColumns() {
        List<String> names = new ArrayList<>();
        if (diff != null) {
            names.add(diff.name());
        }
        if (options.arrival != null) {
            names.add(options.arrival);
        }
        return names;
    }

    /** Keeps what rows past the survey may have taught. The survey itself is run again, and finds the same. */
    void keep(SavedState state) {
        survey.columns.forEach(column -> column.numbers().keep(state));
        survey.times.forEach(column -> column.keep(state));
        survey.conditions.forEach(condition -> condition.keep(state));
    }

    private static Op opOf(InputColumn diff) {
        Decimal number = diff.number();
        double value = number == null ? 0 : number.toBigDecimal().doubleValue();
        if (Math.abs(value) != 1) {
            throw diff.bad(diff.text().quoted() + " is neither 1 nor -1");
        }
        return value > 0 ? Op.INSERT : Op.RETRACT;
    }

    private static @Nullable Character separator(InputOptions options) {
        if (options.separator == null) {
            return null;
        }
        String separator = options.separator.replaceFirst("^(tab|\\\\t)$", "\t");
        if (!separator.matches("[\\p{ASCII}&&[^\"\r\n]]")) {
            throw Failure.usage("--separator takes one ASCII character or tab, not " + Slice.quote(separator));
        }
        return separator.charAt(0);
    }
}
