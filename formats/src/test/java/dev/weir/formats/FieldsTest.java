package dev.weir.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldsTest {
    @Test
    void aColumnTakesANestedFieldOrOneOfAnotherName() {
        Decoding table = new Decoding(
                "{}",
                """
                {name: city, type: STRING, from: address.city}, {name: zip, type: INT, from: address.zip}, address STRING,
                {name: user_id, type: INT, from: userId}, {name: dotted, type: INT, from: [a.b]}""");

        assertThat(table.of("{\"a.b\":2,\"Address\":{\"zip\":7,\"city\":\"Oslo\"},\"userid\":1}"))
                .isEqualTo("[Oslo, 7, {\"zip\":7,\"city\":\"Oslo\"}, 1, 2]");
        assertThat(table.of("{\"address\":null}")).isEqualTo("[null, null, null, null, null]");
        assertThat(table.of("{\"address\":{\"zip\":\"x\"}}")).isEqualTo("!column zip is not an int: x");
        assertThat(table.of("{\"address\":5}")).isEqualTo("!column city lies in a value that is not an object: 5");
    }

    @Test
    void columnsTakeWhatKafkaKnows() {
        Decoding table = new Decoding(
                "{}",
                """
                {name: k, type: INT, from: $key}, {name: t, type: STRING, from: $topic}, {name: p, type: INT, from: $partition},
                {name: o, type: BIGINT, from: $offset}, {name: at, type: TIMESTAMP, from: $time}, id INT,
                {name: trace, type: STRING, from: $header.trace-id}, {name: all, type: "MAP<STRING,STRING>", from: $headers}""");
        List<Reject.Header> headers = List.of(
                new Reject.Header("trace-id", "a".getBytes(UTF_8)),
                new Reject.Header("trace-id", "b".getBytes(UTF_8)),
                new Reject.Header("x", null));

        assertThat(table.of(
                        new Reject("t", 3, 70, 1_500, "12".getBytes(UTF_8), "{\"id\":1}".getBytes(UTF_8), headers, "")))
                .isEqualTo("[12, t, 3, 70, 1970-01-01T00:00:01.500Z, 1, b, [[trace-id, b], [x, null]]]");
        assertThat(table.of("{}")).isEqualTo("[null, t, 3, 70, 1970-01-01T00:00:01Z, null, null, []]");
        assertThat(table.of(new Reject("t", 0, 0, -1, new byte[] {-1}, "{}".getBytes(UTF_8), List.of(), "")))
                .startsWith("!column k is not UTF-8 text");
    }

    @Test
    void theRestKeepsEveryKeyThatNoColumnHas() {
        Decoding table = new Decoding("{}", "id INT, \"s STRUCT<a:INT>\", {name: rest, type: STRING, from: $rest}");

        assertThat(table.of("{\"x\":[1, 2],\"id\":1 , \"s\":{\"a\":1,\"b\":2},\"y\":\"\\n\"}"))
                .isEqualTo("[1, [1], {\"x\":[1, 2], \"s\":{\"a\":1,\"b\":2},\"y\":\"\\n\"}]");
        assertThat(table.of("{\"id\":1,\"s\":{\"a\":1}}")).isEqualTo("[1, [1], null]");
    }

    @Test
    void theRestLeavesOutWhatIsNotStored() {
        Decoding table = new Decoding(
                "{}",
                """
                {name: email, type: STRING, from: user.contact.email, stored: false}, {name: id, type: INT, from: user.id},
                {name: home, type: "STRUCT<city:STRING>", stored: false}, {name: again, type: INT, from: user.id, stored: false},
                {name: rest, type: STRING, from: $rest}""");

        assertThat(table.of("{\"User\":{\"id\":1, \"contact\":{\"EMAIL\":\"a@b\",\"fax\":2},\"age\":3}}"))
                .isEqualTo("[1, {\"User\":{\"id\":1, \"contact\":{\"fax\":2},\"age\":3}}, a@b, null, 1]");
        assertThat(table.of("{\"user\":{\"contact\":{\"\\u0065mail\":\"a@b\"},\"age\":3},\"x\":{}}"))
                .isEqualTo("[null, {\"user\":{\"contact\":{},\"age\":3},\"x\":{}}, a@b, null, null]");
        assertThat(table.of("{\"home\":{\"city\":\"Oslo\",\"street\":\"Storgata\"},\"x\":1}"))
                .isEqualTo("[null, {\"x\":1}, null, [Oslo], null]");
        assertThat(table.of("{\"user.contact\":{\"email\":\"a@b\"}}")).doesNotContain("a@b");
    }

    @Test
    void aNestedFieldIsAlsoReadFromOneKeyWithDots() {
        Decoding table = new Decoding("{}", "{name: level, type: STRING, from: log.level}");

        assertThat(table.of("{\"log.level\":\"a\"}")).isEqualTo("[a]");
        assertThat(table.of("{\"log\":{\"level\":\"b\"}}")).isEqualTo("[b]");
        assertThat(table.of("{\"log\":{\"level\":\"b\"},\"log.level\":\"a\"}")).contains("is given twice");
        assertThat(new Decoding("{}", "{name: a, type: INT, from: x.y}, {name: b, type: INT, from: [x.y]}")
                        .of("{\"x.y\":1}"))
                .isEqualTo("[null, 1]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            TIMESTAMP | dd/MM/yyyy HH:mm         | "01/02/2026 09:00"           | [2026-02-01T00:00:00Z]
            TIMESTAMP | dd/MMM/yyyy:HH:mm:ss Z   | "31/JAN/2026:07:00:00 +0100" | [2026-01-31T06:00:00Z]
            TIMESTAMP | yyyyMMddHHmmss           | 20260131090000               | [2026-01-31T00:00:00Z]
            TIMESTAMP | dd/MM/yyyy               | "2026-01-31T07:00:00Z"       | [2026-01-31T07:00:00Z]
            TIMESTAMP | dd/MM/yyyy               | "31/02/2026"                 | !column v does not fit its pattern: 31/02/2026
            TIMESTAMP | millis                   | 20260131                     | [1970-01-01T05:37:40.131Z]
            TIMESTAMP | seconds                  | 999999999999999999           | !column v is after the year 9999: 999999999999999999
            DATE      | M/d/yyyy                 | "1/2/2026"                   | [2026-01-02]
            """)
    void aPatternReadsWhatCannotBeGuessed(String type, String pattern, String value, String expected) {
        assertThat(new Decoding("{}", "{name: v, type: %s, pattern: \"%s\"}".formatted(type, pattern))
                        .of("{\"v\":" + value + "}"))
                .isEqualTo(expected);
    }

    @Test
    void jsonAsPeopleWriteItIsRefusedByItsCause() {
        Decoding table = new Decoding("{}", "id INT");

        assertThat(table.of("{\"id\":1}".getBytes(UTF_16))).contains("UTF-16");
        assertThat(table.of("{\"id\":1}".getBytes(UTF_16LE))).contains("UTF-16");
        assertThat(table.of("{\"id\":1,\"a\":\"é\"}".getBytes(ISO_8859_1))).contains("not UTF-8");
        assertThat(table.of("{\"id\":1,}")).contains("a comma stands before the closing brace");
        assertThat(table.of("{“id”:1}")).contains("plain double quotes");
        assertThat(table.of("{'id':1}")).contains("plain double quotes");
    }
}
