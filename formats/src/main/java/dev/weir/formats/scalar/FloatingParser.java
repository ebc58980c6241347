package dev.weir.formats.scalar;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.weir.formats.Rejection;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;
import java.util.Map;

/** Floats and doubles, each the nearest to its text. Infinity is stored only where it is spelled out. */
final class FloatingParser implements ScalarParser {
    private static final Map<String, Double> WORDS = Map.of(
            "nan", Double.NaN,
            "inf", Double.POSITIVE_INFINITY,
            "infinity", Double.POSITIVE_INFINITY,
            "-inf", Double.NEGATIVE_INFINITY,
            "-infinity", Double.NEGATIVE_INFINITY);

    private static final long LARGEST_EXACT = 1L << 53;

    private final Type.Simple type;

    FloatingParser(Type.Simple type) {
        this.type = type;
    }

    @Override
    public void parse(byte[] text, int from, int to, Vector vector) throws Rejection {
        // Java's syntax also has suffixes, by which "5d" would be a number.
        boolean endsAsNumber = (text[to - 1] >= '0' && text[to - 1] <= '9') || text[to - 1] == '.';
        double value = endsAsNumber ? parseNumber(text, from, to) : parseWord(text, from, to);
        ((LongVector) vector)
                .append(
                        type == Type.Simple.FLOAT
                                ? Float.floatToRawIntBits((float) value)
                                : Double.doubleToRawLongBits(value));
    }

    /** The quick way: a double holds both operands exactly, so their quotient is rounded once, to the nearest. */
    boolean appendIfExact(long unscaled, int scale, Vector vector) {
        boolean isExact = type == Type.Simple.DOUBLE && Math.abs(unscaled) <= LARGEST_EXACT;
        if (isExact) {
            ((LongVector) vector).append(Double.doubleToRawLongBits((double) unscaled / Numbers.powerOfTen(scale)));
        }
        return isExact;
    }

    private double parseNumber(byte[] text, int from, int to) throws Rejection {
        Numbers.checkLength(text, from, to);
        double value;
        try {
            value = type == Type.Simple.FLOAT
                    ? JavaFloatParser.parseFloat(text, from, to - from)
                    : JavaDoubleParser.parseDouble(text, from, to - from);
        } catch (NumberFormatException malformed) {
            throw Numbers.notA(type, text, from, to);
        }
        if (Double.isInfinite(value)) {
            throw Numbers.outOfRange(type, text, from, to);
        }
        return value;
    }

    private double parseWord(byte[] text, int from, int to) throws Rejection {
        for (Map.Entry<String, Double> word : WORDS.entrySet()) {
            if (Scalars.spells(word.getKey(), text, from, to)) {
                return word.getValue();
            }
        }
        throw Numbers.notA(type, text, from, to);
    }
}
