/** A recording on disk, and the runs of the real engine over it. */
@NullMarked
package io.weir.cli.plan.trial;

import org.jspecify.annotations.NullMarked;
