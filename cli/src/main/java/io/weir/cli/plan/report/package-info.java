/** The planner's findings, and their three forms: text, JSON and a page. */
@NullMarked
package io.weir.cli.plan.report;

import org.jspecify.annotations.NullMarked;
