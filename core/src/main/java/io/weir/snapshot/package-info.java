/** Reading a snapshot without restoring it. */
@NullMarked
package io.weir.snapshot;

import org.jspecify.annotations.NullMarked;
