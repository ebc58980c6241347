package dev.weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EpochNumbersTest {
    /** Each line is one column's numbers in order, and the years that they are read as. A ? asks for a pattern. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            1735689600000 63072000000 -86400000 253402214400000         | 2025 1972 1969 9999
            63072000000 -86400000 253402214400000 1735689600000         | ? ? ? 2025
            63072000000 -86400000 1735689600000 63072000000             | ? ? 2025 1972
            1735689600 631152000 -86400 253402214400                    | 2025 1990 1969 9999
            1735689600 1735689600000 1735689600000000 1735689600 0      | 2025 2025 2025 2025 1970
            1735689600000 1735689600 631152000 63072000000 1735689600   | 2025 2025 ? ? 2025
            1735689600000 -86400000 1500000000 1735689600000            | 2025 1969 ? 2025
            63072000000 1500000000                                      | ? ?
            1735689600 63072000000 1735689600                           | 2025 ? 2025
            -62135596800 1735689600                                     | ? 2025
            -62135596800000 1735689600000                               | ? 2025
            -1 12345 1735689600                                         | ? ? 2025
            0 0.5 202601310700                                          | 1970 ? ?
            """)
    void aNumberIsReadOnlyInAUnitThatItOrItsColumnShows(String numbers, String years) {
        Decoding json = new Decoding("{}", "v TIMESTAMP");
        Decoding csv = new Decoding("{format: csv}", "v TIMESTAMP");

        List<String> each = List.of(numbers.split(" ", -1));
        assertThat(each.stream().map(number -> year(json.of("{\"v\":" + number + "}"))))
                .containsExactly(years.split(" ", -1));
        assertThat(each.stream().map(number -> year(csv.of(number)))).containsExactly(years.split(" ", -1));
    }

    @Test
    void theLastSecondOf9999IsReadInTheColumnsUnit() {
        Decoding table = new Decoding("{}", "v TIMESTAMP", "UTC");

        assertThat(Stream.of("1735689600000", "63072000000", "-86400000", "253402300799000")
                        .map(number -> table.of("{\"v\":" + number + "}")))
                .containsExactly(
                        "[2025-01-01T00:00:00Z]",
                        "[1972-01-01T00:00:00Z]",
                        "[1969-12-31T00:00:00Z]",
                        "[9999-12-31T23:59:59Z]");
    }

    @Test
    void birthDatesInMillisecondsAreRightOrRejectedOnceOneIsFarOff() {
        Random random = new Random(1);
        int rows = 0;
        for (int column = 0; column < 100; column++) {
            Decoding table = new Decoding("{}", "v TIMESTAMP");
            table.of("{\"v\":" + random.nextLong(5_000_000_000L, 900_000_000_000L) + "}");
            for (int i = 0; i < 100; i++) {
                // Every other one is in the weeks of 1970 that look like recent seconds.
                long millis = i % 2 == 0
                        ? random.nextLong(1_000_000_000L, 4_000_000_000L)
                        : random.nextLong(-1_500_000_000_000L, 1_700_000_000_000L);
                String read = table.of("{\"v\":" + millis + "}");
                if (!read.contains("`pattern`")) {
                    assertThat(read).isEqualTo("[" + Instant.ofEpochMilli(millis) + "]");
                    rows++;
                }
            }
        }
        assertThat(rows).isGreaterThan(4000);
    }

    @Test
    void eachColumnHasItsOwnUnit() {
        Decoding table = new Decoding("{}", "a TIMESTAMP, b TIMESTAMP");
        table.of("{\"a\":1735689600,\"b\":1735689600000}");

        assertThat(table.of("{\"a\":86400,\"b\":86400}")).isEqualTo("[1970-01-02T00:00:00Z, 1970-01-01T00:01:26.400Z]");
    }

    @Test
    void aUnitReachesTheTimestampsInsideAColumn() {
        Decoding table = new Decoding("{}", "{name: v, type: \"ARRAY<STRUCT<born:TIMESTAMP>>\", pattern: millis}");

        assertThat(table.of("{\"v\":[{\"born\":63072000000}]}")).isEqualTo("[[[1972-01-01T00:00:00Z]]]");
    }

    @Test
    void debeziumsEndOfTimeIsReadInItsColumnsUnitOrRejected() {
        Decoding table = new Decoding("{format: debezium-json}", "v TIMESTAMP", "UTC");
        Decoding stated = new Decoding("{format: debezium-json}", "{name: v, type: TIMESTAMP, pattern: micros}", "UTC");
        String change = "{\"op\":\"c\",\"after\":{\"v\":%s}}";

        assertThat(year(table.of(change.formatted("253402300799999999")))).isEqualTo("?");
        assertThat(stated.of(change.formatted("253402300799999999"))).endsWith("9999-12-31T23:59:59.999999Z]");

        Decoding shown = new Decoding("{format: debezium-json}", "v TIMESTAMP", "UTC");
        assertThat(shown.of(change.formatted("1769850000000001"))).endsWith("2026-01-31T09:00:00.000001Z]");
        assertThat(shown.of(change.formatted("253402300799999999"))).endsWith("9999-12-31T23:59:59.999999Z]");
        assertThat(shown.of(change.formatted("63072000000000"))).endsWith("1972-01-01T00:00:00Z]");
    }

    @Test
    void debeziumsDaysAreNotTakenForMilliseconds() {
        Decoding table = new Decoding("{format: debezium-json}", "v TIMESTAMP");

        assertThat(year(table.of("{\"op\":\"c\",\"after\":{\"v\":20484}}"))).isEqualTo("?");
    }

    private static String year(String read) {
        return read.contains("needs a `pattern` of seconds, millis, micros or nanos") ? "?" : read.substring(1, 5);
    }
}
