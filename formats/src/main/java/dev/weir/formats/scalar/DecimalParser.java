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
        int point = Digits.end(text, text[from] == '-' ? from + 1 : from, to);
        long unscaled = Numbers.unscaled(text, from, point, to);
        if (unscaled != Numbers.NOT_PLAIN && appendIfExact(unscaled, Math.max(0, to - point - 1), vector)) {
            return;
        }
        if (!appendIfFits(Numbers.exact(type, text, from, to), vector)) {
            throw Numbers.outOfRange(type, text, from, to);
        }
    }

    /** The quick way, for a number that needs no rounding. */
    boolean appendIfExact(long unscaled, int scale, Vector vector) {
        if (!type.fitsLong() || scale < 0 || scale > type.scale()) {
            return false;
        }
        int zeros = type.scale() - scale;
        long limit = Numbers.powerOfTen(type.precision() - zeros);
        boolean fits = unscaled > -limit && unscaled < limit;
        if (fits) {
            ((LongVector) vector).append(unscaled * Numbers.powerOfTen(zeros));
        }
        return fits;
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
}
