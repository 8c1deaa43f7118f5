/** Tumbling, sliding and session windows. */
@NullMarked
package io.weir.internal.window;

import org.jspecify.annotations.NullMarked;
