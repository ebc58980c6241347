package dev.weir.model.pipeline;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;

/** How a column's times are written, where that cannot be guessed. */
public sealed interface TimeSpelling {
    /** A count since 1970. */
    enum Count implements TimeSpelling {
        SECONDS(1),
        MILLIS(1_000),
        MICROS(1_000_000),
        NANOS(1_000_000_000);

        private final long perSecond;

        Count(long perSecond) {
            this.perSecond = perSecond;
        }

        public long perSecond() {
            return perSecond;
        }
    }

    /** One of Java's patterns, with names in English. */
    record Text(String pattern, DateTimeFormatter formatter) implements TimeSpelling {}

    /** @throws IllegalArgumentException with a message for the user */
    static TimeSpelling parse(String text) {
        for (Count unit : Count.values()) {
            if (unit.name().equalsIgnoreCase(text)) {
                return unit;
            }
        }
        DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(text)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
        // Java takes YYYY, DD and hh without complaint, and they then give no time, or another.
        ZonedDateTime sample = ZonedDateTime.of(2026, 11, 23, 19, 0, 0, 0, ZoneId.of("UTC"));
        boolean isWhole;
        try {
            TemporalAccessor read = formatter.parse(formatter.format(sample));
            String letters = text.replaceAll("'[^']*'", "");
            isWhole = sample.toLocalDate().equals(read.query(TemporalQueries.localDate()))
                    && (!letters.matches(".*[HhKkms].*")
                            || sample.toLocalTime().equals(read.query(TemporalQueries.localTime())));
        } catch (DateTimeException unreadable) {
            isWhole = false;
        }
        if (!isWhole) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" does not spell a whole date or time. Use yyyy, MM, dd, HH, mm, ss and SSS in"
                            + " exactly that case, with hh only beside a; or one of seconds, millis, micros and nanos");
        }
        return new Text(text, formatter);
    }
}
