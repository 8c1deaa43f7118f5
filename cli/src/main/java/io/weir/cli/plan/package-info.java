/** {@code weir plan}: what lateness, memory and disk a stream needs, from a recording or from rates. */
@NullMarked
package io.weir.cli.plan;

import org.jspecify.annotations.NullMarked;
