/** The form in which the tool's own state crosses a restart. */
@NullMarked
package io.weir.cli.state;

import org.jspecify.annotations.NullMarked;
