package dev.weir.formats.scalar;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Digits;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Whole numbers, however they are spelled: {@code 3}, {@code 3.0} and {@code 3e0} are one. */
final class IntegerParser implements ScalarParser {
    private final Type.Simple type;
    private final int spareBits;

    IntegerParser(Type.Simple type) {
        this.type = type;
        this.spareBits = Long.SIZE
                - switch (type) {
                    case TINYINT -> Byte.SIZE;
                    case SMALLINT -> Short.SIZE;
                    case INT -> Integer.SIZE;
                    default -> Long.SIZE;
                };
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector vector) throws Rejection {
        long value = Numbers.plain(text, from, to);
        if (value == Numbers.NOT_PLAIN) {
            value = parseUnusual(text, from, to);
        }
        if (!appendIfFits(value, vector)) {
            throw Numbers.outOfRange(type, text, from, to);
        }
    }

    boolean appendIfFits(long value, Vector vector) {
        boolean fits = value << spareBits >> spareBits == value;
        if (fits) {
            ((LongVector) vector).append(value);
        }
        return fits;
    }

    private long parseUnusual(byte[] text, int from, int to) throws Rejection {
        // Ids of 19 digits are common, and all but the last digit can be read the quick way.
        long tens = to - from > 2 ? Digits.value(text, from, to - 1) : -1;
        long ones = Digits.value(text, to - 1, to);
        if (tens >= 0 && tens < Long.MAX_VALUE / 10 && ones >= 0) {
            return tens * 10 + ones;
        }
        BigDecimal number = Numbers.exact(type, text, from, to);
        if (number.stripTrailingZeros().scale() > 0) {
            throw Rejection.ofValue("is not a whole number", text, from, to);
        }
        BigInteger whole = number.toBigInteger();
        if (whole.bitLength() >= Long.SIZE) {
            throw Numbers.outOfRange(type, text, from, to);
        }
        return whole.longValue();
    }
}
