package dev.weir.formats.parquet;

import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.Dictionary;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * What differs between Parquet's physical types. Numbers and booleans come in a {@link LongVector}, floats as their
 * bits; all else comes in a {@link BytesVector}, exactly as stored.
 */
interface ValueEncoder {
    static ValueEncoder of(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> new NumberEncoder(type);
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> new BytesEncoder(type);
        };
    }

    /** Null for a type that gains nothing from one. */
    @Nullable
    Dictionary newDictionary();

    /** The size of the first {@code count} values in the plain encoding. */
    long plainBytes(Vector values, int count);

    void writePlain(Vector values, int count, ByteSink out);

    /** Widens the statistics by some rows of a vector: those listed, or else the first {@code count}. */
    void observe(Vector values, int @Nullable [] rows, int count, Statistics<?> statistics);
}
