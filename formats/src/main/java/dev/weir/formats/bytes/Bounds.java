package dev.weir.formats.bytes;

import java.util.Arrays;

/**
 * Short stand-ins for a long value in a column's statistics, which stay on the heap until their file is finished. Bytes
 * are ordered as unsigned. The bounds of UTF-8 are UTF-8, and a value of up to {@link #MAX_BYTES} is its own bound.
 */
public final class Bounds {
    /** A little over 4,096 bytes, the size from which Parquet's library leaves statistics out of the footer. */
    public static final int MAX_BYTES = 4104;

    private static final int MAX_CONTINUATIONS = 3;

    private Bounds() {}

    /** The value's beginning. */
    public static byte[] lower(byte[] bytes, int from, int to) {
        if (to - from <= MAX_BYTES) {
            return Arrays.copyOfRange(bytes, from, to);
        }
        int end = from + MAX_BYTES;
        for (int i = 0; i < MAX_CONTINUATIONS && Utf8.isContinuation(bytes[end]); i++) {
            end--;
        }
        return Arrays.copyOfRange(bytes, from, end);
    }

    /** The value's beginning, with the last byte raised by one. It is the whole value if no byte can be raised. */
    public static byte[] upper(byte[] bytes, int from, int to) {
        if (to - from > MAX_BYTES) {
            for (int end = from + MAX_BYTES; end > from; end--) {
                if (canRaise(bytes[end - 1], bytes[end])) {
                    byte[] bound = Arrays.copyOfRange(bytes, from, end);
                    bound[bound.length - 1]++;
                    return bound;
                }
            }
        }
        return Arrays.copyOfRange(bytes, from, to);
    }

    /** In UTF-8, only the last byte of a character can be, and not if it is the highest of its kind. */
    private static boolean canRaise(byte last, byte next) {
        return !Utf8.isContinuation(next) && last != (byte) 0x7F && last != (byte) 0xBF && last != (byte) 0xFF;
    }
}
