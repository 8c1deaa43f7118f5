/** Other engines, each driven in its fastest way. Only the {@code peers} profile builds them. */
@NullMarked
package io.weir.bench.peers;

import org.jspecify.annotations.NullMarked;
