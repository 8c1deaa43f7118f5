/** Turns rows into events, and sends several files to an engine in turn. */
@NullMarked
package io.weir.cli.feed;

import org.jspecify.annotations.NullMarked;
