package dev.weir.formats.scalar;

import dev.weir.formats.Rejection;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;

/** Dates. A time of day may follow if it is midnight, since then nothing is lost. */
final class DateParser implements ScalarParser {
    private final DateTimeText parts = new DateTimeText();

    @Override
    public void parse(byte[] text, int from, int to, Vector vector) throws Rejection {
        if (!parts.read(text, from, to) || parts.secondOfDay() != 0 || parts.nano() != 0) {
            throw Rejection.ofValue("is not a date such as 2026-01-31", text, from, to);
        }
        String problem = TimeLimits.problemWithDay(parts.epochDay());
        if (problem != null) {
            throw Rejection.ofValue(problem, text, from, to);
        }
        ((LongVector) vector).append(parts.epochDay());
    }
}
