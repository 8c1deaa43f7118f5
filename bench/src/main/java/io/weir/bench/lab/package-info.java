/** Flags, forks and JMH: the instruments that experiments share. */
@NullMarked
package io.weir.bench.lab;

import org.jspecify.annotations.NullMarked;
