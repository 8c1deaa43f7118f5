/** Cuts a run into periods, and checks contracts against each. */
@NullMarked
package io.weir.monitor.internal.watch;

import org.jspecify.annotations.NullMarked;
