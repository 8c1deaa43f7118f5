/** What runs on the threads that send and on the shards. It allocates nothing there. */
@NullMarked
package io.weir.monitor.internal.probe;

import org.jspecify.annotations.NullMarked;
