package dev.weir.formats.scalar;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Digits;
import dev.weir.model.schema.Type;
import java.math.BigDecimal;
import java.util.stream.LongStream;

/** What the number parsers share: a quick reading of plain digits, and an exact one of everything else. */
final class Numbers {
    /** Says that the text is not a plain number of few enough digits. No such number has this value. */
    static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(Digits.MOST + 1).toArray();
    private static final int MAX_LENGTH = 1000;
    private static final int MAX_DIGITS = 100;

    private Numbers() {}

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** The value of an optional minus and digits, or {@link #NOT_PLAIN}. */
    static long plain(byte[] text, int from, int to) {
        boolean negative = from < to && text[from] == '-';
        long magnitude = Digits.value(text, negative ? from + 1 : from, to);
        return magnitude < 0 ? NOT_PLAIN : negative ? -magnitude : magnitude;
    }

    /**
     * The digits of a number without its point, or {@link #NOT_PLAIN}. Minus zero is not plain, as a double keeps its sign.
     *
     * @param point where the digits first end
     */
    static long unscaled(byte[] text, int from, int point, int to) {
        boolean negative = text[from] == '-';
        long magnitude = Digits.value(text, negative ? from + 1 : from, point);
        if (point < to) {
            long fraction = to - from > Digits.MOST || text[point] != '.' ? -1 : Digits.value(text, point + 1, to);
            magnitude = (magnitude | fraction) < 0 ? -1 : magnitude * powerOfTen(to - point - 1) + fraction;
        }
        return magnitude < 0 || (negative && magnitude == 0) ? NOT_PLAIN : negative ? -magnitude : magnitude;
    }

    /**
     * Reads any decimal number, and keeps its exponent small enough to compute with: {@code 1e999999999} is refused,
     * and {@code 1e-999999999} becomes a number that is also not whole and also rounds to zero.
     */
    static BigDecimal exact(Type type, byte[] text, int from, int to) throws Rejection {
        checkLength(text, from, to);
        BigDecimal number;
        try {
            number = new BigDecimal(new String(text, from, to - from, US_ASCII));
        } catch (NumberFormatException malformed) {
            throw notA(type, text, from, to);
        }
        long wholeDigits = (long) number.precision() - number.scale();
        if (number.signum() == 0) {
            return BigDecimal.ZERO;
        }
        if (wholeDigits > MAX_DIGITS) {
            throw outOfRange(type, text, from, to);
        }
        return wholeDigits < -MAX_DIGITS ? BigDecimal.valueOf(number.signum(), MAX_DIGITS) : number;
    }

    static void checkLength(byte[] text, int from, int to) throws Rejection {
        if (to - from > MAX_LENGTH) {
            throw Rejection.ofValue("has a number of over " + MAX_LENGTH + " characters", text, from, to);
        }
    }

    static Rejection notA(Type type, byte[] text, int from, int to) {
        return Rejection.ofValue("is not " + Scalars.withArticle(type), text, from, to);
    }

    static Rejection outOfRange(Type type, byte[] text, int from, int to) {
        return Rejection.ofValue("is out of range for " + type, text, from, to);
    }
}
