/** The {@code weir} command. Its flags and output are the contract; its classes are not an API. */
@NullMarked
package io.weir.cli;

import org.jspecify.annotations.NullMarked;
