package dev.weir.formats.parquet;

import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.vector.Dictionary;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import java.util.Arrays;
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
        if (count > 0) {
            update(rank(least), statistics);
            update(rank(greatest), statistics);
        }
    }

    /**
     * Maps a value to a long whose signed order is the type's, and back again. A NaN ranks beyond every number, so it
     * reaches the statistics, from which readers learn not to trust them.
     */
    private long rank(long value) {
        if (kind == PrimitiveTypeName.FLOAT || kind == PrimitiveTypeName.DOUBLE) {
            return value ^ (value >> 63 >>> (Long.SIZE + 1 - width * Byte.SIZE));
        }
        return isUnsigned ? value ^ Long.MIN_VALUE : value;
    }

    private void update(long value, Statistics<?> statistics) {
        switch (kind) {
            case BOOLEAN -> statistics.updateStats(value != 0);
            case INT32 -> statistics.updateStats((int) value);
            case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) value));
            case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(value));
            default -> statistics.updateStats(value);
        }
    }
}
