package io.weir.conformance.twin;

import java.math.BigInteger;

/** Time on unbounded integers, so that the twins need no thought about overflow. */
final class Times {
    static final BigInteger END = BigInteger.TWO.pow(100);
    static final BigInteger NEVER = END.negate();

    /** A span that carries any time past every other time, but not to the end. */
    static final BigInteger UNBOUNDED = BigInteger.TWO.pow(80);

    private Times() {}

    static BigInteger big(long time) {
        return BigInteger.valueOf(time);
    }

    static boolean before(BigInteger time, BigInteger other) {
        return time.compareTo(other) < 0;
    }

    static long clamp(BigInteger time) {
        return time.max(big(Long.MIN_VALUE)).min(big(Long.MAX_VALUE)).longValueExact();
    }
}
