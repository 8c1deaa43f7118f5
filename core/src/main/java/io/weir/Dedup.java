package io.weir;

/** What names an event, and so what counts as a copy, a correction or a retraction of it. */
public enum Dedup {
    /** Input, key, time and id. A copy is a duplicate, or a conflict if its content differs. */
    EXACT,
    /** Input, key and id. The first version stands, whatever the time of later ones. */
    FIRST,
    /** Input, key and id. A later version replaces the live one. Use it to read a changelog. */
    LAST,
    /** Nothing. No event is a copy, and none can be retracted. */
    NONE
}
