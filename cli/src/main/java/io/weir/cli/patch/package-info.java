/** {@code --patch}: writes what would turn published rows into a run's own. */
@NullMarked
package io.weir.cli.patch;

import org.jspecify.annotations.NullMarked;
