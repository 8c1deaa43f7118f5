/** What every command shares with the process: its streams, its exit code and its messages. */
@NullMarked
package io.weir.cli.shell;

import org.jspecify.annotations.NullMarked;
