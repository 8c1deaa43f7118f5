package io.weir.model;

/** Which entry a full {@link LookupCache} gives up. */
public enum CachePolicy {
    /** The one that has gone unused for longest. */
    LRU,
    /** The one with the fewest uses since it came in, and among equals the one unused for longest. */
    LFU,
    /** Megiddo and Modha's adaptive replacement, which keeps a scan from displacing keys that are used again. */
    ARC
}
