/** Applies the application's models to rows, and caches their costly look-ups. */
@NullMarked
package io.weir.model;

import org.jspecify.annotations.NullMarked;
