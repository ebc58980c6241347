package dev.weir.model.pipeline;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The earliest event time that a table takes: a fixed time, or an age. */
public record Oldest(Instant time, @Nullable Duration age) {
    public static final Oldest ANY = new Oldest(Instant.ofEpochMilli(Long.MIN_VALUE), null);

    public long millisAt(long nowMillis) {
        return age == null ? time.toEpochMilli() : nowMillis - age.toMillis();
    }
}
