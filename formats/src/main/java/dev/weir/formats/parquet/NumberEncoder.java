package dev.weir.formats.parquet;

import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.vector.Dictionary;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Booleans and numbers of 32 or 64 bits. */
final class NumberEncoder implements ValueEncoder {
    private final PrimitiveTypeName kind;
    private final int width;
    private final boolean isUnsigned;

    NumberEncoder(PrimitiveType type) {
        kind = type.getPrimitiveTypeName();
        width = kind == PrimitiveTypeName.INT64 || kind == PrimitiveTypeName.DOUBLE ? Long.BYTES : Integer.BYTES;
        isUnsigned = type.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation whole && !whole.isSigned();
    }

    @Override
    public @Nullable Dictionary newDictionary() {
        return kind == PrimitiveTypeName.BOOLEAN ? null : new Dictionary.OfLongs();
    }

    @Override
    public long plainBytes(Vector values, int count) {
        return kind == PrimitiveTypeName.BOOLEAN ? (count + 7) / Byte.SIZE : (long) count * width;
    }

    @Override
    public void writePlain(Vector vector, int count, ByteSink out) {
        long[] values = ((LongVector) vector).values();
        int at = out.claim(Math.toIntExact(plainBytes(vector, count)));
        byte[] bytes = out.bytes();
        if (kind == PrimitiveTypeName.BOOLEAN) {
            Arrays.fill(bytes, at, out.size(), (byte) 0);
            for (int i = 0; i < count; i++) {
                bytes[at + i / Byte.SIZE] |= (byte) (values[i] << i % Byte.SIZE);
            }
        } else {
            for (int i = 0; i < count; i++) {
                Bytes.putLong(bytes, at + i * width, values[i]);
            }
        }
    }

    @Override
    public void observe(Vector vector, int @Nullable [] rows, int count, Statistics<?> statistics) {
        long[] values = ((LongVector) vector).values();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            long rank = rank(values[rows == null ? i : rows[i]]);
            if (rank < least) {
                least = rank;
            }
            if (rank > greatest) {
                greatest = rank;
            }
        }
        if (count == 0) {
            return;
        }
        if (!isFloating()) {
            update(rank(least), statistics);
            update(rank(greatest), statistics);
            return;
        }
        double min = number(rank(least));
        double max = number(rank(greatest));
        if (Double.isNaN(min)) {
            // A NaN whose sign bit is set ranked lowest, and hid the least number.
            min = IntStream.range(0, count)
                    .mapToDouble(i -> number(values[rows == null ? i : rows[i]]))
                    .filter(number -> !Double.isNaN(number))
                    .min()
                    .orElse(Double.NaN);
            max = Double.NaN;
        }
        // A NaN as the maximum tells readers not to trust it. The format asks that a bound of zero cover both zeros.
        updateFloating(min == 0 ? -0.0 : min, statistics);
        updateFloating(max == 0 ? 0.0 : max, statistics);
    }

    /** Maps a value to a long whose signed order is the type's, and back again. NaNs rank at both ends, by their sign. */
    private long rank(long value) {
        if (isFloating()) {
            return value ^ (value >> 63 >>> (Long.SIZE + 1 - width * Byte.SIZE));
        }
        return isUnsigned ? value ^ Long.MIN_VALUE : value;
    }

    private boolean isFloating() {
        return kind == PrimitiveTypeName.FLOAT || kind == PrimitiveTypeName.DOUBLE;
    }

    private double number(long bits) {
        return kind == PrimitiveTypeName.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private void updateFloating(double number, Statistics<?> statistics) {
        if (kind == PrimitiveTypeName.FLOAT) {
            statistics.updateStats((float) number);
        } else {
            statistics.updateStats(number);
        }
    }

    private void update(long value, Statistics<?> statistics) {
        switch (kind) {
            case BOOLEAN -> statistics.updateStats(value != 0);
            case INT32 -> statistics.updateStats((int) value);
            default -> statistics.updateStats(value);
        }
    }
}
