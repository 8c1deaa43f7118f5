/** Shards, and what every way of running them shares. */
@NullMarked
package io.weir.internal.engine;

import org.jspecify.annotations.NullMarked;
