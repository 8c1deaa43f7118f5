/** The snapshot format, which docs/snapshot-format.md describes, and the saving and loading of keys. */
@NullMarked
package io.weir.internal.snapshot;

import org.jspecify.annotations.NullMarked;
