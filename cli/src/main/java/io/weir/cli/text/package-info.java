/** Numbers, times and durations as people write them, parsed from UTF-8 bytes. */
@NullMarked
package io.weir.cli.text;

import org.jspecify.annotations.NullMarked;
