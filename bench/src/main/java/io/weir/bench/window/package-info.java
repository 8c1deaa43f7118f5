/** The window workloads, their batch answer, and the contenders that need no other engine. */
@NullMarked
package io.weir.bench.window;

import org.jspecify.annotations.NullMarked;
