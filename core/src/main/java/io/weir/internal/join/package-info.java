/** The interval and as-of joins. */
@NullMarked
package io.weir.internal.join;

import org.jspecify.annotations.NullMarked;
