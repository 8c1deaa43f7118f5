/** Feeds one engine's output to another. */
@NullMarked
package io.weir.chain;

import org.jspecify.annotations.NullMarked;
