package io.weir.cli.read;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which a file may be packed. An input's is known by its first bytes, and an output's by its name. */
public enum Compression {
    GZIP(".gz", "\u001f\u008b"),
    /** The second mark is that of the skippable frame with which pzstd starts. */
    ZSTD(".zst", "\\(\u00b5/\u00fd|[P-_]\\*M\u0018"),
    /**
     * Text may start like this one, so more must follow: a block's mark, as much of that as there is, or the control
     * character that the first fifteen bytes always hold.
     */
    BZIP2(".bz2", "BZh[1-9](1AY&SY|(1|1A|1AY|1AY&|1AY&S)?\\z|.{0,10}[\\x00-\\x08\\x17])"),
    XZ(".xz", "\u00fd7zX"),
    ZIP(".zip", "PK(\3\4|\5\6)");

    /** How many of a file's first bytes {@link #ofMagic} needs. */
    public static final int MAGIC_BYTES = 15;

    private final String suffix;
    private final Pattern magic;

    Compression(String suffix, String magic) {
        this.suffix = suffix;
        this.magic = Pattern.compile(magic, Pattern.DOTALL);
    }

    /** {@return the one that a file's name ends in} */
    public static @Nullable Compression ofName(String name) {
        for (Compression compression : values()) {
            if (name.toLowerCase(Locale.ROOT).endsWith(compression.suffix)) {
                return compression;
            }
        }
        return null;
    }

    /** {@return the one that a file's first bytes show}, each byte being one character. */
    public static @Nullable Compression ofMagic(String start) {
        for (Compression compression : values()) {
            if (compression.magic.matcher(start).lookingAt()) {
                return compression;
            }
        }
        return null;
    }

    /** {@return a file's name without the suffix of its compression} */
    public static String innerName(String name) {
        Compression compression = ofName(name);
        return compression == null ? name : name.substring(0, name.length() - compression.suffix.length());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
