/** Reads the events out of a snapshot without an engine. */
@NullMarked
package io.weir.internal.inspect;

import org.jspecify.annotations.NullMarked;
