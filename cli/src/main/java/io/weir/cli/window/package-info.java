/** The {@code window} command. */
@NullMarked
package io.weir.cli.window;

import org.jspecify.annotations.NullMarked;
