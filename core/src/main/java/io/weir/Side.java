package io.weir;

/** One of a join's two inputs. The single input of any other plan counts as {@link #LEFT}. */
public enum Side {
    /** The first input. */
    LEFT,
    /** The second input. */
    RIGHT
}
