/** Runs a trace: a plan and its messages as JSON Lines. docs/traces.md has the format. */
@NullMarked
package io.weir.cli.trace;

import org.jspecify.annotations.NullMarked;
