/** Shows what a running engine does, and holds it to contracts. Start at {@link io.weir.monitor.Monitor}. */
@NullMarked
package io.weir.monitor;

import org.jspecify.annotations.NullMarked;
