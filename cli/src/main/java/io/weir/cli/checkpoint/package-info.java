/** {@code --checkpoint}: what a run keeps on disk, so that the same command can carry on after a crash. */
@NullMarked
package io.weir.cli.checkpoint;

import org.jspecify.annotations.NullMarked;
