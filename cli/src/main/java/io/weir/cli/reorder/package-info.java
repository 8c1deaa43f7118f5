/** The reorder command. */
@NullMarked
package io.weir.cli.reorder;

import org.jspecify.annotations.NullMarked;
