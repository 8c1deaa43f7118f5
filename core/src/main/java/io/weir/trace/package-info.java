/** Recording a run in the form that {@code weir replay} reads. */
@NullMarked
package io.weir.trace;

import org.jspecify.annotations.NullMarked;
