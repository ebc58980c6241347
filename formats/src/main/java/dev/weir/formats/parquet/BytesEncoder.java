package dev.weir.formats.parquet;

import dev.weir.formats.bytes.Bounds;
import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.Dictionary;
import dev.weir.formats.vector.Extremes;
import dev.weir.formats.vector.Vector;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Byte strings, of any length or of a fixed one. */
final class BytesEncoder implements ValueEncoder {
    private enum Order {
        /** Parquet defines none, as for INT96. */
        NONE,
        UNSIGNED,
        /** Two's complement of one width. */
        SIGNED,
        /** Rare enough to leave to parquet-java. */
        OTHER
    }

    private final boolean hasLengths;
    private final Order order;

    BytesEncoder(PrimitiveType type) {
        hasLengths = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (type.columnOrder().equals(ColumnOrder.undefined())) {
            order = Order.NONE;
        } else if (meaning == null || meaning instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation) {
            order = Order.UNSIGNED;
        } else {
            order = meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation && !hasLengths
                    ? Order.SIGNED
                    : Order.OTHER;
        }
    }

    @Override
    public Dictionary newDictionary() {
        return new Dictionary.OfBytes();
    }

    @Override
    public long plainBytes(Vector values, int count) {
        return ((BytesVector) values).start(count) + (hasLengths ? (long) count * Integer.BYTES : 0);
    }

    @Override
    public void writePlain(Vector vector, int count, ByteSink out) {
        BytesVector values = (BytesVector) vector;
        if (!hasLengths) {
            out.write(values.bytes(), 0, values.start(count));
            return;
        }
        int at = out.claim(Math.toIntExact(plainBytes(values, count)));
        for (int row = 0; row < count; row++) {
            int length = values.length(row);
            Bytes.putInt(out.bytes(), at, length);
            System.arraycopy(values.bytes(), values.start(row), out.bytes(), at + Integer.BYTES, length);
            at += Integer.BYTES + length;
        }
    }

    @Override
    public void observe(Vector vector, int @Nullable [] rows, int count, Statistics<?> statistics) {
        BytesVector values = (BytesVector) vector;
        if (order == Order.OTHER) {
            for (int i = 0; i < count; i++) {
                statistics.updateStats(binary(values, rows == null ? i : rows[i]));
            }
        } else if (order != Order.NONE && count > 0) {
            observeExtremes(values, rows, count, statistics);
        }
    }

    private void observeExtremes(BytesVector values, int @Nullable [] rows, int count, Statistics<?> statistics) {
        Extremes extremes = Extremes.of(values, rows, count, order == Order.SIGNED);
        int least = extremes.least();
        int greatest = extremes.greatest();
        // The decimals that are SIGNED are too short to be cut.
        statistics.updateStats(
                Binary.fromConstantByteArray(Bounds.lower(values.bytes(), values.start(least), values.end(least))));
        statistics.updateStats(Binary.fromConstantByteArray(
                Bounds.upper(values.bytes(), values.start(greatest), values.end(greatest))));
    }

    /** Marked as reused, so that the statistics copy what they keep. */
    private static Binary binary(BytesVector values, int row) {
        return Binary.fromReusedByteArray(values.bytes(), values.start(row), values.length(row));
    }
}
