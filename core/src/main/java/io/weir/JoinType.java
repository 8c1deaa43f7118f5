package io.weir;

/** Which events of a join get a row when they have no match. */
public enum JoinType {
    /** None. */
    INNER,
    /** Left events. */
    LEFT,
    /** Right events. */
    RIGHT,
    /** Events of both sides. */
    FULL
}
