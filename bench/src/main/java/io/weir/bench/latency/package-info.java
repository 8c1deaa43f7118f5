/** The open-loop rig and its floors. */
@NullMarked
package io.weir.bench.latency;

import org.jspecify.annotations.NullMarked;
