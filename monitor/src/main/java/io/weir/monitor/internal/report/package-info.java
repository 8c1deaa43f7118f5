/** The forms in which a run is shown: metrics, the manifest and the panel. */
@NullMarked
package io.weir.monitor.internal.report;

import org.jspecify.annotations.NullMarked;
