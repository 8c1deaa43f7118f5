/** The join command. */
@NullMarked
package io.weir.cli.join;

import org.jspecify.annotations.NullMarked;
