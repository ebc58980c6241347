package dev.weir.formats.scalar;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.ZoneOffset.UTC;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.weir.formats.Rejection;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.TimestampVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Base64;

/**
 * Appends typed values to a column that is not nested. Each is stored or rejected as the same value in JSON would be,
 * by the rules of docs/values.md. A value of the column's own kind goes straight in. Any other, such as a number for a
 * STRING or a TIMESTAMP, is converted by parsing its JSON text. An instance serves one column and one thread.
 */
public final class ScalarAppender {
    /** Over 300 million years, and still within what {@link LocalDateTime} can hold. */
    private static final long MAX_SECONDS = 10_000_000_000_000_000L;

    /** Rounding {@code 1e-999999999} would take a billion digits. The parser has a way around that. */
    private static final int MAX_SCALE = 100;

    private final Type type;
    private final ScalarParser bare;
    private final ScalarParser quoted;
    private final StoredTime stored;

    public ScalarAppender(Type type, Scalars rules) {
        this.type = type;
        this.bare = rules.bare(type);
        this.quoted = rules.quoted(type);
        this.stored = new StoredTime(type, rules);
    }

    public void appendBoolean(boolean value, Vector vector) throws Rejection {
        if (type == Type.Simple.BOOLEAN) {
            ((LongVector) vector).append(value ? 1 : 0);
        } else {
            parse(bare, Boolean.toString(value), vector);
        }
    }

    public void appendLong(long value, Vector vector) throws Rejection {
        if (bare instanceof DecimalParser) {
            appendDecimal(value, 0, vector);
        } else if (!(bare instanceof IntegerParser integers && integers.appendIfFits(value, vector))
                && !(bare instanceof TimestampParser times && times.appendIfPlain(value, vector))) {
            parse(bare, Long.toString(value), vector);
        }
    }

    public void appendFloat(float value, Vector vector) throws Rejection {
        if (type == Type.Simple.FLOAT) {
            ((LongVector) vector).append(Float.floatToRawIntBits(value));
        } else {
            parse(bare, NumberOutput.toString(value, true), vector);
        }
    }

    public void appendDouble(double value, Vector vector) throws Rejection {
        if (type == Type.Simple.DOUBLE) {
            ((LongVector) vector).append(Double.doubleToRawLongBits(value));
        } else {
            parse(bare, NumberOutput.toString(value, true), vector);
        }
    }

    public void appendDecimal(long unscaled, int scale, Vector vector) throws Rejection {
        if (!(bare instanceof DecimalParser decimals && decimals.appendIfExact(unscaled, scale, vector))) {
            appendDecimal(BigDecimal.valueOf(unscaled, scale), vector);
        }
    }

    public void appendDecimal(BigDecimal value, Vector vector) throws Rejection {
        if (!(bare instanceof DecimalParser decimals
                && Math.abs((long) value.scale()) <= MAX_SCALE
                && decimals.appendIfFits(value, vector))) {
            parse(bare, value.toString(), vector);
        }
    }

    /** Appends a number that is spelled with no exponent.
     *
     * @param point where its point is, or else {@code to}
     */
    public void appendNumber(byte[] text, int from, int point, int to, Vector vector) throws Rejection {
        long unscaled = Numbers.unscaled(text, from, point, to);
        if (unscaled == Numbers.NOT_PLAIN || !appendIfExact(unscaled, Math.max(0, to - point - 1), vector)) {
            bare.parse(text, from, to, vector);
        }
    }

    private boolean appendIfExact(long unscaled, int scale, Vector vector) {
        if (bare instanceof IntegerParser integers) {
            return scale == 0 && integers.appendIfFits(unscaled, vector);
        }
        return bare instanceof DecimalParser decimals
                ? decimals.appendIfExact(unscaled, scale, vector)
                : bare instanceof FloatingParser floats && floats.appendIfExact(unscaled, scale, vector);
    }

    /** @param utf8 valid */
    public void appendText(byte[] utf8, int from, int to, Vector vector) throws Rejection {
        quoted.parse(utf8, from, to, vector);
    }

    /** Appends any JSON but a string. Only a column of text takes an array or an object. */
    public void appendJson(byte[] json, int from, int to, Vector vector) throws Rejection {
        bare.parse(json, from, to, vector);
    }

    public void appendBytes(byte[] bytes, int from, int to, Vector vector) throws Rejection {
        if (type == Type.Simple.BINARY) {
            ((BytesVector) vector).append(bytes, from, to);
        } else {
            parse(quoted, Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, from, to)), vector);
        }
    }

    public void appendDate(int epochDay, Vector vector) throws Rejection {
        String problem = TimeLimits.problemWithDay(epochDay);
        if (type != Type.Simple.DATE) {
            parse(quoted, LocalDate.ofEpochDay(epochDay).toString(), vector);
        } else if (problem == null) {
            ((LongVector) vector).append(epochDay);
        } else {
            throw Rejection.ofValue(problem, LocalDate.ofEpochDay(epochDay).toString());
        }
    }

    /** @param nano from 0 to 999,999,999 */
    public void appendInstant(long epochSecond, int nano, Vector vector) throws Rejection {
        appendTime(stored.ofInstant(checkRange(epochSecond)), epochSecond, nano, "Z", vector);
    }

    /** Appends a time that has no zone, and so is in the table's. Its seconds count from 1970 on that zone's clocks. */
    public void appendWallClock(long wallSecond, int nano, Vector vector) throws Rejection {
        appendTime(stored.ofWallClock(checkRange(wallSecond)), wallSecond, nano, "", vector);
    }

    private void appendTime(long second, long given, int nano, String offset, Vector vector) throws Rejection {
        String problem = stored.problemWith(second, nano);
        if (!type.isTimestamp()) {
            parse(quoted, LocalDateTime.ofEpochSecond(given, nano, UTC) + offset, vector);
        } else if (problem == null) {
            ((TimestampVector) vector).append(second, nano);
        } else {
            throw Rejection.ofValue(problem, String.valueOf(LocalDateTime.ofEpochSecond(given, nano, UTC)));
        }
    }

    private long checkRange(long second) throws Rejection {
        if (second < -MAX_SECONDS || second > MAX_SECONDS) {
            throw Rejection.ofValue("is out of range for " + type, second + " seconds since 1970");
        }
        return second;
    }

    private static void parse(ScalarParser parser, String text, Vector vector) throws Rejection {
        parser.parse(text.getBytes(US_ASCII), 0, text.length(), vector);
    }
}
