/** Key records, their clocks and their timers. */
@NullMarked
package io.weir.internal.state;

import org.jspecify.annotations.NullMarked;
