/** Stored results, their charts and the page made from them. */
@NullMarked
package io.weir.bench.report;

import org.jspecify.annotations.NullMarked;
