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
import java.util.Optional;

/** Times and dates in a column's own pattern. What does not fit the pattern may still be spelled in the usual way. */
record SpelledParser(TimeSpelling.Text spelling, ScalarParser usual) implements ScalarParser {
    private static final int MAX_LENGTH = 200;

    @Override
    public void parse(byte[] text, int from, int to, Vector vector) throws Rejection {
        Optional<String> respelled =
                to - from > MAX_LENGTH ? Optional.empty() : respell(new String(text, from, to - from, UTF_8));
        if (respelled.isPresent()) {
            byte[] bytes = respelled.get().getBytes(UTF_8);
            usual.parse(bytes, 0, bytes.length, vector);
        } else if (new DateTimeText().read(text, from, to)) {
            usual.parse(text, from, to, vector);
        } else {
            throw Rejection.ofValue("does not fit its pattern", text, from, to);
        }
    }

    private Optional<String> respell(String text) {
        try {
            TemporalAccessor time = spelling.formatter().parse(text);
            if (time.isSupported(ChronoField.INSTANT_SECONDS)) {
                return Optional.of(Instant.from(time).toString());
            }
            LocalTime clock = time.query(TemporalQueries.localTime());
            return Optional.of(LocalDate.from(time) + (clock == null ? "" : " " + clock));
        } catch (DateTimeException otherSpelling) {
            return Optional.empty();
        }
    }
}
