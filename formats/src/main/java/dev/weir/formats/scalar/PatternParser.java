package dev.weir.formats.scalar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.Rejection;
import dev.weir.formats.vector.Vector;
import dev.weir.model.pipeline.TimeSpelling;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import org.jspecify.annotations.Nullable;

/** Reads times and dates by a column's {@code pattern}. Text that does not match it may still be in ISO 8601. */
record PatternParser(TimeSpelling.Text spelling, ScalarParser usual) implements ScalarParser {
    private static final int MAX_LENGTH = 200;

    @Override
    public void parse(byte[] text, int from, int to, Vector vector) throws Rejection {
        String iso = to - from > MAX_LENGTH ? null : toIso(new String(text, from, to - from, UTF_8));
        if (iso != null) {
            byte[] bytes = iso.getBytes(UTF_8);
            usual.parse(bytes, 0, bytes.length, vector);
        } else if (new DateTimeText().read(text, from, to)) {
            usual.parse(text, from, to, vector);
        } else {
            throw Rejection.ofValue("does not fit its pattern", text, from, to);
        }
    }

    private @Nullable String toIso(String text) {
        try {
            TemporalAccessor time = spelling.formatter().parse(text);
            if (time.isSupported(ChronoField.INSTANT_SECONDS)) {
                return Instant.from(time).toString();
            }
            LocalTime clock = time.query(TemporalQueries.localTime());
            return LocalDate.from(time) + (clock == null ? "" : " " + clock);
        } catch (DateTimeException otherSpelling) {
            return null;
        }
    }
}
