/** Watermarks and the arithmetic of event time. */
@NullMarked
package io.weir.internal.time;

import org.jspecify.annotations.NullMarked;
