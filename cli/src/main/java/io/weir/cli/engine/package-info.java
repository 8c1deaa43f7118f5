/** Starts an engine from the command line's flags. */
@NullMarked
package io.weir.cli.engine;

import org.jspecify.annotations.NullMarked;
