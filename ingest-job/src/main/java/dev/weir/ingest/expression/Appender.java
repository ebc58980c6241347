package dev.weir.ingest.expression;

import dev.weir.formats.Rejection;
import dev.weir.formats.scalar.ScalarAppender;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.ListVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Unpacks values from Flink's internal classes, and appends them through {@link ScalarAppender}. It serves one thread. */
public interface Appender {
    void appendValue(Object value, Vector vector) throws Rejection;

    default void append(@Nullable Object value, Vector vector) throws Rejection {
        if (value == null) {
            vector.appendNull();
        } else {
            appendValue(value, vector);
        }
    }

    /** @param source the values' type in Flink, which corresponds to the column's {@code type} */
    static Appender of(Type type, LogicalType source, Scalars rules) {
        if (type.isNested()) {
            return nested(type, source, rules);
        }
        ScalarAppender column = new ScalarAppender(type, rules);
        return switch (source.getTypeRoot()) {
            case BOOLEAN -> (value, vector) -> column.appendBoolean((Boolean) value, vector);
            case FLOAT -> (value, vector) -> column.appendFloat((Float) value, vector);
            case DOUBLE -> (value, vector) -> column.appendDouble((Double) value, vector);
            case DECIMAL ->
                (value, vector) -> {
                    DecimalData number = (DecimalData) value;
                    if (number.isCompact()) {
                        column.appendDecimal(number.toUnscaledLong(), number.scale(), vector);
                    } else {
                        column.appendDecimal(number.toBigDecimal(), vector);
                    }
                };
            case CHAR, VARCHAR ->
                (value, vector) -> {
                    byte[] utf8 = ((StringData) value).toBytes();
                    column.appendText(utf8, 0, utf8.length, vector);
                };
            case BINARY, VARBINARY ->
                (value, vector) -> column.appendBytes((byte[]) value, 0, ((byte[]) value).length, vector);
            case DATE -> (value, vector) -> column.appendDate((Integer) value, vector);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                (value, vector) -> column.appendInstant(second(value), nano(value), vector);
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                (value, vector) -> column.appendWallClock(second(value), nano(value), vector);
            default -> (value, vector) -> column.appendLong(((Number) value).longValue(), vector);
        };
    }

    private static long second(Object timestamp) {
        return Math.floorDiv(((TimestampData) timestamp).getMillisecond(), 1000);
    }

    private static int nano(Object timestamp) {
        TimestampData time = (TimestampData) timestamp;
        return Math.floorMod(time.getMillisecond(), 1000) * 1_000_000 + time.getNanoOfMillisecond();
    }

    private static Appender nested(Type type, LogicalType source, Scalars rules) {
        List<LogicalType> inner = source.getChildren();
        if (type instanceof Type.Struct struct) {
            return new RowAppender(struct.fields(), (RowType) source, rules);
        }
        if (type instanceof Type.ArrayOf array) {
            Appender elements = each(array.element(), inner.get(0), rules);
            return (value, vector) -> {
                elements.appendValue(value, ((ListVector) vector).elements());
                ((ListVector) vector).endRow();
            };
        }
        Appender keys = each(((Type.MapOf) type).key(), inner.get(0), rules);
        Appender values = each(((Type.MapOf) type).value(), inner.get(1), rules);
        return (value, vector) -> {
            StructVector entries = (StructVector) ((ListVector) vector).elements();
            keys.appendValue(((MapData) value).keyArray(), entries.field(0));
            values.appendValue(((MapData) value).valueArray(), entries.field(1));
            if (entries.field(0).nullCount() > 0) {
                throw Rejection.ofValue("has a key that is empty", "NULL");
            }
            while (entries.size() < entries.field(0).size()) {
                entries.endRow();
            }
            ((ListVector) vector).endRow();
        };
    }

    /** Appends each element of an array. */
    private static Appender each(Type type, LogicalType source, Scalars rules) {
        Appender element = of(type, source, rules);
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(source.copy(true));
        return (value, vector) -> {
            for (int i = 0; i < ((ArrayData) value).size(); i++) {
                element.append(getter.getElementOrNull((ArrayData) value, i), vector);
            }
        };
    }
}
