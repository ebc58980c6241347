package dev.weir.formats.avro;

import dev.weir.formats.Rejection;
import dev.weir.formats.scalar.Counted;
import dev.weir.model.pipeline.TimeSpelling;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Avro's logical types, each spelled as the text that means the same. */
final class LogicalSteps {
    private static final int MAX_DECIMAL_BYTES = 64;

    private LogicalSteps() {}

    /** Nothing for a schema whose values mean what they are. */
    static Optional<Step> of(Schema schema) {
        LogicalType type = schema.getLogicalType();
        if (type instanceof LogicalTypes.Decimal decimal) {
            return Optional.of(through -> {
                int length = Steps.bytes(schema, through);
                if (length == 0 || length > MAX_DECIMAL_BYTES) {
                    throw Rejection.ofRecord("bad Avro: a decimal has " + length + " bytes");
                }
                through.out()
                        .writeNumber(new BigDecimal(new BigInteger(through.slice(), 0, length), decimal.getScale()));
            });
        }
        // By its name, as this Avro does not know the units of nanoseconds.
        String name = schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG
                ? String.valueOf(schema.getProp("logicalType"))
                : "";
        if (name.equals("date")) {
            return Optional.of(through -> through.out()
                    .writeString(LocalDate.ofEpochDay(through.in().readInt()).toString()));
        }
        if (!name.matches("(local-)?timestamp-(millis|micros|nanos)")) {
            return Optional.empty();
        }
        long perSecond =
                ((TimeSpelling.Count) TimeSpelling.parse(name.substring(name.lastIndexOf('-') + 1))).perSecond();
        String offset = name.startsWith("local") ? "" : "Z";
        return Optional.of(through ->
                through.out().writeString(Counted.wallTime(through.in().readLong(), perSecond) + offset));
    }
}
