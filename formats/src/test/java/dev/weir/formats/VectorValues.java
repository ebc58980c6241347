package dev.weir.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.ListVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.TimestampVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads a vector as the values of {@link Samples}. */
public final class VectorValues {
    private VectorValues() {}

    public static Object of(Type type, Vector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        if (vector instanceof StructVector struct) {
            List<Column> fields = ((Type.Struct) type).fields();
            return IntStream.range(0, fields.size())
                    .mapToObj(i -> of(fields.get(i).type(), struct.field(i), row))
                    .toList();
        }
        if (vector instanceof ListVector list) {
            Type element = type instanceof Type.MapOf map
                    ? new Type.Struct(List.of(new Column("k", map.key()), new Column("v", map.value())))
                    : ((Type.ArrayOf) type).element();
            return IntStream.range(list.start(row), list.end(row))
                    .mapToObj(i -> of(element, list.elements(), i))
                    .toList();
        }
        if (vector instanceof TimestampVector times) {
            return Instant.ofEpochSecond(times.epochSecond(row), times.nano(row));
        }
        if (vector instanceof BytesVector bytes) {
            return ofBytes(type, Arrays.copyOfRange(bytes.bytes(), bytes.start(row), bytes.end(row)));
        }
        long value = ((LongVector) vector).get(row);
        if (type == Type.Simple.FLOAT) {
            return Float.intBitsToFloat((int) value);
        }
        return type == Type.Simple.DOUBLE ? (Object) Double.longBitsToDouble(value) : ofLong(type, value);
    }

    static Object ofBytes(Type type, byte[] bytes) {
        if (type instanceof Type.Decimal decimal) {
            return new BigDecimal(new BigInteger(bytes), decimal.scale());
        }
        return type == Type.Simple.BINARY ? ByteBuffer.wrap(bytes) : new String(bytes, UTF_8);
    }

    static Object ofLong(Type type, long value) {
        if (type instanceof Type.Decimal decimal) {
            return BigDecimal.valueOf(value, decimal.scale());
        }
        if (type == Type.Simple.DATE) {
            return LocalDate.ofEpochDay(value);
        }
        return type == Type.Simple.BOOLEAN ? (Object) (value != 0) : (Object) value;
    }
}
