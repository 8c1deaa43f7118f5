package io.weir.cli.read;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reader is told about a file. The rest it works out.
 *
 * @param wanted columns that the command needs, by which the header is told from a title above it
 * @param columns the names for a file with no header, or none
 */
public record ReadSettings(
        List<String> wanted,
        List<String> columns,
        @Nullable Character separator,
        @Nullable Charset encoding,
        int maxRowBytes) {}
