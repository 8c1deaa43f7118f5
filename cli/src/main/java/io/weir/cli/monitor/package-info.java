/** The flags for contracts, the manifest and the panel. */
@NullMarked
package io.weir.cli.monitor;

import org.jspecify.annotations.NullMarked;
