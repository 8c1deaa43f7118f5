/** What operators share: their contract, their events and the verdicts. */
@NullMarked
package io.weir.internal.operator;

import org.jspecify.annotations.NullMarked;
