package dev.weir.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A decoder reads the members whose keys it has seen in a quicker way than a record's first. Both must agree. */
class KnownKeysTest {
    private static final String COLUMNS =
            "n INT, big BIGINT, d DOUBLE, f FLOAT, \"price DECIMAL(6,2)\", \"wide DECIMAL(18,18)\", s STRING, ok BOOLEAN, a_long_name_with_one_ending STRING, a_long_name_with_two_endings INT";
    private static final List<String> KEYS = List.of(
            "n",
            "N",
            "big",
            "d",
            "f",
            "price",
            "wide",
            "s",
            "ok",
            "a_long_name_with_one_ending",
            "a_long_name_with_two_endings",
            "other");
    private static final List<String> ODD_VALUES = List.of(
            "true",
            "false",
            "null",
            "\"7\"",
            "\"\"",
            "\"é\\n\"",
            "\"a text of some length\"",
            "-0",
            "-0.0",
            "01",
            "1.",
            "-",
            "1e2",
            "9007199254740993",
            "tru");

    @Test
    void aRecordIsReadTheSameWhateverCameBefore() {
        Random random = new Random(1);
        Decoding seasoned = new Decoding("{}", COLUMNS);
        int rows = 0;
        for (int round = 0; round < 1500; round++) {
            String record = record(random);
            String expected = new Decoding("{}", COLUMNS).of(record);
            assertThat(seasoned.of(record)).as(record).isEqualTo(expected);
            rows += expected.startsWith("[") ? 1 : 0;
        }
        assertThat(rows).isBetween(300, 1200);
    }

    @Test
    void aDoubleIsTheNearestToItsDigits() {
        Random random = new Random(2);
        Decoding table = new Decoding("{}", "d DOUBLE");
        for (int round = 0; round < 20_000; round++) {
            String number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(18))
                    .toPlainString();
            assertThat(table.of("{\"d\":" + number + "}")).as(number).isEqualTo("[" + Double.parseDouble(number) + "]");
        }
    }

    private static String record(Random random) {
        String space = List.of("", "", " ", "  ").get(random.nextInt(4));
        String record = Stream.generate(
                        () -> "\"" + KEYS.get(random.nextInt(KEYS.size())) + "\":" + space + value(random))
                .limit(random.nextInt(1, 4))
                .collect(joining("," + space, "{", "}"));
        return random.nextInt(8) == 0 ? record.substring(0, random.nextInt(1, record.length())) : record;
    }

    private static String value(Random random) {
        return random.nextInt(5) == 0
                ? ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))
                : BigDecimal.valueOf(
                                random.nextLong() >> (random.nextBoolean() ? 50 : random.nextInt(64)),
                                random.nextBoolean() ? 0 : random.nextInt(20))
                        .toPlainString();
    }
}
