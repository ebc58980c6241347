package dev.weir.model.partition;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodsTest {
    private static final Periods HOURS = new Periods(ChronoUnit.HOURS, 1, ZoneId.of("America/New_York"));

    @Test
    void anHourThatTheClocksRepeatEndsAfterItsSecondPass() {
        assertThat(HOURS.end(LocalDateTime.parse("2026-11-01T01:00"))).isEqualTo("2026-11-01T07:00:00Z");
    }

    @Test
    void anHourThatTheClocksSkipDoesNotExist() {
        assertThat(HOURS.exists(LocalDateTime.parse("2026-03-08T02:00"))).isFalse();
        assertThat(HOURS.end(LocalDateTime.parse("2026-03-08T01:00"))).isEqualTo("2026-03-08T07:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/New_York", "Australia/Lord_Howe", "America/Sao_Paulo", "Pacific/Apia"})
    void noInstantComesAfterTheEndOfItsPeriod(String zone) {
        for (Periods periods : List.of(
                new Periods(ChronoUnit.MINUTES, 15, ZoneId.of(zone)),
                new Periods(ChronoUnit.HOURS, 1, ZoneId.of(zone)),
                new Periods(ChronoUnit.DAYS, 1, ZoneId.of(zone)))) {
            for (Instant time = Instant.parse("2011-01-01T00:00:00Z");
                    time.isBefore(Instant.parse("2012-02-01T00:00:00Z"));
                    time = time.plusSeconds(899)) {
                assertThat(periods.end(periods.containing(time))).isAfter(time);
            }
        }
    }
}
