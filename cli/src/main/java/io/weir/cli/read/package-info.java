/** Turns a file or a pipe into rows of cells, however it was saved. */
@NullMarked
package io.weir.cli.read;

import org.jspecify.annotations.NullMarked;
