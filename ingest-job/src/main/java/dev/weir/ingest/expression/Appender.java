package dev.weir.ingest.expression;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Utf8;
import dev.weir.formats.scalar.ScalarParser;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.scalar.TimeLimits;
import dev.weir.formats.scalar.WallClock;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.ListVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.TimestampVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Puts the values of one type, in the form that they have inside Flink, into a vector. It serves one thread. */
public interface Appender {
    void appendValue(Object value, Vector vector) throws Rejection;

    default void append(@Nullable Object value, Vector vector) throws Rejection {
        if (value == null) {
            vector.appendNull();
        } else {
            appendValue(value, vector);
        }
    }

    /** @param source the values' type in Flink, of which {@code type} is Hive's name */
    static Appender of(Type type, LogicalType source, Scalars rules) {
        if (type.isNested()) {
            return nested(type, source, rules);
        }
        if (Scalars.isText(type)) {
            return text(rules.bare(type));
        }
        if (type instanceof Type.Decimal decimal) {
            // Flink does not hold every value to its declared scale. Those others go the way of text.
            Appender spelled = text(rules.bare(type));
            return (value, vector) -> {
                DecimalData number = (DecimalData) value;
                if (decimal.fitsLong()
                        && number.scale() == decimal.scale()
                        && number.precision() <= decimal.precision()) {
                    ((LongVector) vector).append(number.toUnscaledLong());
                } else {
                    spelled.appendValue(StringData.fromString(number.toString()), vector);
                }
            };
        }
        return switch ((Type.Simple) type) {
            case BOOLEAN -> (value, vector) -> ((LongVector) vector).append((Boolean) value ? 1 : 0);
            case FLOAT -> (value, vector) -> ((LongVector) vector).append(Float.floatToRawIntBits((Float) value));
            case DOUBLE -> (value, vector) -> ((LongVector) vector).append(Double.doubleToRawLongBits((Double) value));
            case BINARY -> (value, vector) -> ((BytesVector) vector).append((byte[]) value);
            case DATE -> Appender::appendDay;
            case TIMESTAMP -> time(source, rules);
            default -> (value, vector) -> ((LongVector) vector).append(((Number) value).longValue());
        };
    }

    private static Appender text(ScalarParser parser) {
        return (value, vector) -> {
            byte[] bytes = ((StringData) value).toBytes();
            if (!Utf8.isValid(bytes, 0, bytes.length)) {
                throw Rejection.ofValue("is not UTF-8 text", bytes, 0, bytes.length);
            }
            parser.parse(bytes, 0, bytes.length, vector);
        };
    }

    private static void appendDay(Object value, Vector vector) throws Rejection {
        int day = (Integer) value;
        String objection = TimeLimits.objectionToDay(day);
        if (objection != null) {
            throw Rejection.ofValue(objection, LocalDate.ofEpochDay(day).toString());
        }
        ((LongVector) vector).append(day);
    }

    private static Appender time(LogicalType source, Scalars rules) {
        WallClock clock = new WallClock(
                source.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) ? ZoneOffset.UTC : rules.zone());
        TimeLimits limits = new TimeLimits(rules.zone(), rules.format());
        return (value, vector) -> {
            TimestampData time = (TimestampData) value;
            long second = clock.toEpoch(Math.floorDiv(time.getMillisecond(), 1000));
            int nano = Math.floorMod(time.getMillisecond(), 1000) * 1_000_000 + time.getNanoOfMillisecond();
            String objection = limits.objectionTo(second, nano);
            if (objection != null) {
                throw Rejection.ofValue(objection, time.toString());
            }
            ((TimestampVector) vector).append(second, nano);
        };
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
