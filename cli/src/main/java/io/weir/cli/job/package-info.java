/** One run of a command over files, from its flags to its summary. */
@NullMarked
package io.weir.cli.job;

import org.jspecify.annotations.NullMarked;
