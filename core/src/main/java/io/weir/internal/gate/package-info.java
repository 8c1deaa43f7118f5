/** Flow control: gates in front of an engine's sources. An engine that uses none of it has none of these objects. */
@NullMarked
package io.weir.internal.gate;

import org.jspecify.annotations.NullMarked;
