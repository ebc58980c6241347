package dev.weir.formats.bytes;

/** Finds and reads decimal digits eight at a time, as a loop over them would mostly guess its end wrong. */
public final class Digits {
    /** Any number of this many digits fits a long. */
    public static final int MOST = 18;

    private static final long ZEROS = 0x3030303030303030L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    /** Carries into the high bit of a byte that is over 9. */
    private static final long OVER_NINE = 0x7676767676767676L;

    private Digits() {}

    /** The position of the first byte that is no digit, or else {@code to}. */
    public static int end(byte[] text, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES) {
            long others = others(Bytes.paddedWord(text, at) ^ ZEROS);
            if (others != 0) {
                return Math.min(to, at + Long.numberOfTrailingZeros(others) / Byte.SIZE);
            }
        }
        return to;
    }

    /** The value of 1 to {@link #MOST} digits, or else -1. */
    public static long value(byte[] text, int from, int to) {
        if (from >= to || to - from > MOST) {
            return -1;
        }
        int first = (to - from - 1) % Long.BYTES + 1;
        // The shift drops what follows the digits, and puts zeros before them.
        long digits = (Bytes.paddedWord(text, from) ^ ZEROS) << (Long.BYTES - first) * Byte.SIZE;
        long others = others(digits);
        long value = ofEight(digits);
        for (int at = from + first; at < to; at += Long.BYTES) {
            digits = Bytes.word(text, at) ^ ZEROS;
            others |= others(digits);
            value = value * 100_000_000 + ofEight(digits);
        }
        return others == 0 ? value : -1;
    }

    /** Marks the first byte that is not 0 to 9. A carry may also mark later ones. */
    private static long others(long digits) {
        return (digits | (digits + OVER_NINE)) & HIGH_BITS;
    }

    /** Joins neighbours into numbers of two digits, then four, then eight. The first digit is in the lowest byte. */
    private static long ofEight(long digits) {
        long twos = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (twos * 100 + (twos >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }
}
