package dev.weir.formats.scalar;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Digits;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;

/** Decimals. Digits beyond the scale are rounded half up, as Hive, Spark and Flink round them. */
final class DecimalParser implements ScalarParser {
    private final Type.Decimal type;
    private final byte[] wide;

    DecimalParser(Type.Decimal type) {
        this.type = type;
        this.wide = new byte[type.byteWidth()];
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector vector) throws Rejection {
        long plain = type.fitsLong() ? plainUnscaled(text, from, to) : Numbers.NOT_PLAIN;
        if (plain != Numbers.NOT_PLAIN) {
            ((LongVector) vector).append(plain);
        } else if (!appendIfFits(Numbers.exact(type, text, from, to), vector)) {
            throw Numbers.outOfRange(type, text, from, to);
        }
    }

    /** The quick way, for a number that already has the column's scale. */
    boolean appendIfExact(long unscaled, int scale, Vector vector) {
        long limit = type.fitsLong() && scale == type.scale() ? Numbers.powerOfTen(type.precision()) : 0;
        boolean isExact = unscaled > -limit && unscaled < limit;
        if (isExact) {
            ((LongVector) vector).append(unscaled);
        }
        return isExact;
    }

    boolean appendIfFits(BigDecimal value, Vector vector) {
        BigDecimal number = value.setScale(type.scale(), RoundingMode.HALF_UP);
        if (number.precision() > type.precision()) {
            return false;
        }
        if (type.fitsLong()) {
            ((LongVector) vector).append(number.unscaledValue().longValueExact());
        } else {
            byte[] shortest = number.unscaledValue().toByteArray();
            int padding = wide.length - shortest.length;
            Arrays.fill(wide, 0, padding, (byte) (number.signum() < 0 ? -1 : 0));
            System.arraycopy(shortest, 0, wide, padding, shortest.length);
            ((BytesVector) vector).append(wide);
        }
        return true;
    }

    /** The unscaled value of digits with an optional point, if they plainly fit with no rounding. */
    private long plainUnscaled(byte[] text, int from, int to) {
        boolean negative = text[from] == '-';
        int start = negative ? from + 1 : from;
        int point = Digits.end(text, start, to);
        int fractionDigits = Math.max(0, to - point - 1);
        long whole = Digits.value(text, start, point);
        long fraction = point == to ? 0 : text[point] == '.' ? Digits.value(text, point + 1, to) : -1;
        if (whole < 0
                || fraction < 0
                || fractionDigits > type.scale()
                || whole >= Numbers.powerOfTen(type.precision() - type.scale())) {
            return Numbers.NOT_PLAIN;
        }
        long unscaled =
                whole * Numbers.powerOfTen(type.scale()) + fraction * Numbers.powerOfTen(type.scale() - fractionDigits);
        return negative ? -unscaled : unscaled;
    }
}
