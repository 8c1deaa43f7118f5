package io.weir;

/**
 * An event that a {@link Reorder} has released. It is never retracted, and lives as any {@link Row} does. Not for
 * implementing.
 */
public interface ReorderRow extends Row, Event {}
