package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.formats.Rejection;
import dev.weir.formats.VectorValues;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.FileFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonValuesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
            DOUBLE         | "1450"                         | 1450.0
            DOUBLE         | "NaN"                          | NaN
            STRING         | 7                              | 7
            STRING         | {"a": [1, 2]}                  | {"a": [1, 2]}
            INT            | 3.0                            | 3
            INT            | " 12 "                         | 12
            INT            | ""                             | null
            INT            | 1e3                            | 1000
            BIGINT         | -9223372036854775808           | -9223372036854775808
            BIGINT         | 9223372036854775807            | 9223372036854775807
            BOOLEAN        | "TRUE"                         | true
            DECIMAL(9,2)   | -0.01                          | -0.01
            DECIMAL(9,2)   | 1.005                          | 1.01
            DECIMAL(9,2)   | 1e-999999999                   | 0.00
            DECIMAL(18,4)  | 99999999999999.9999            | 99999999999999.9999
            CHAR(3)        | "电脑 "                         | 电脑
            DATE           | "2026-01-31T00:00:00"          | 2026-01-31
            TIMESTAMP      | "2026-01-31 07:00:00"          | 2026-01-30T22:00:00Z
            TIMESTAMP      | "2026-01-31T07:00"             | 2026-01-30T22:00:00Z
            TIMESTAMP      | "2026-01-31T07:00:00Z"         | 2026-01-31T07:00:00Z
            TIMESTAMP      | "2026-01-31 07:00:00+08:00"    | 2026-01-30T23:00:00Z
            TIMESTAMP      | "2026-01-31T08:00:00+01:00[Europe/Paris]" | 2026-01-31T07:00:00Z
            TIMESTAMP      | "2026-10-25T02:30+01:00[Europe/Paris]"    | 2026-10-25T01:30:00Z
            TIMESTAMP      | "2026-01-31T08:00+01[Not/Known_yet]"      | 2026-01-31T07:00:00Z
            TIMESTAMP      | "2026-01-31T07:00:00.5Z[UTC]"             | 2026-01-31T07:00:00.500Z
            TIMESTAMP      | "2026-07-31T08:00[Europe/Paris]"          | 2026-07-31T06:00:00Z
            TIMESTAMP      | 1769842800                     | 2026-01-31T07:00:00Z
            TIMESTAMP      | 1769842800.25                  | 2026-01-31T07:00:00.250Z
            TIMESTAMP      | "1769842800123"                | 2026-01-31T07:00:00.123Z
            TIMESTAMP      | 1769842800000001               | 2026-01-31T07:00:00.000001Z
            STRUCT<orderid:INT> | {"orderId": 4}            | [4]
            MAP<INT,STRING> | {"1": "a", "2": null}         | [[1, a], [2, null]]
            """)
    void stores(String type, String json, String expected) throws Rejection {
        assertThat(String.valueOf(decode(type, "{\"v\":" + json + "}"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
            INT            | 3.5                     | column v is not a whole number: 3.5
            INT            | 3000000000              | column v is out of range for int: 3000000000
            BIGINT         | 9223372036854775808     | column v is out of range for bigint: 9223372036854775808
            BIGINT         | 1e999999999             | column v is out of range for bigint
            DOUBLE         | "5d"                    | column v is not a double: 5d
            FLOAT          | 1e39                    | column v is out of range for float
            DOUBLE         | NaN                     | bad JSON: expected a value; NaN and Infinity need quotes
            DECIMAL(4,2)   | 99.995                  | column v is out of range for decimal(4,2): 99.995
            VARCHAR(2)     | "abc"                   | column v is too long for varchar(2): abc
            STRING         | "\\ud83d"               | column v holds half of a surrogate pair
            BINARY         | "not base64!"           | column v is binary, and the value is not Base64
            DATE           | "1500-03-01"            | column v is before 1582-10-15
            DATE           | "2026-02-30"            | column v is not a date
            TIMESTAMP      | "1899-12-30"            | column v is before 1900
            TIMESTAMP      | "01/02/2026"            | column v is not a timestamp
            TIMESTAMP      | "2020-05-08T01:03.00Z"  | column v is not a timestamp
            TIMESTAMP      | "2026-01-31T08:00[Europe/Pari]" | column v is not a timestamp
            TIMESTAMP      | "2026-01-31T08:00Z[]"   | column v is not a timestamp
            TIMESTAMP      | "2026-01-31T08:00Z]"    | column v is not a timestamp
            TIMESTAMP      | 20260131                | column v could be a date without separators
            ARRAY<INT>     | 7                       | column v is not an array: 7
            STRUCT<id:INT> | {"id": 1, "ID": 2}      | column v.id is given twice
            MAP<INT,INT>   | {"1": 1, "1.0": 2}      | column v has the same key twice
            """)
    void rejects(String type, String json, String reason) {
        assertThatThrownBy(() -> decode(type, "{\"v\":" + json + "}"))
                .isInstanceOf(Rejection.class)
                .hasMessageStartingWith(reason);
    }

    @Test
    void theKindOfAReasonKeepsTheColonsOfItsAdvice() {
        assertThatThrownBy(() -> decode("TIMESTAMP", "{\"v\":\"noon: 12:00\"}"))
                .extracting(rejection -> Rejection.kindOf(rejection.getMessage()))
                .isEqualTo(
                        "column v is not a timestamp such as 2026-01-31 07:00:00 or a count since 1970, and has no `pattern`");
    }

    @Test
    void aByteOrderMarkAndALineEndChangeNothing() throws Rejection {
        assertThat(decode("INT", "\uFEFF { \"v\" : 1 }\r\n")).isEqualTo(1L);
    }

    @Test
    void endlessNestingIsARejectAndNotAStackOverflow() {
        assertThatThrownBy(() -> decode("INT", "{\"other\":" + "[".repeat(1_000_000)))
                .hasMessageStartingWith("nested too deeply");
    }

    @Test
    void keysWithoutAColumnAreCounted() throws Rejection {
        List<Column> columns = List.of(Column.parse("v STRUCT<a:INT>"));
        JsonDecoder decoder =
                new JsonDecoder(columns.stream().map(Field::of).toList(), new Scalars(ZoneOffset.UTC, FileFormat.ORC));
        byte[] record = "{\"v\":{\"a\":1,\"b\":2},\"w\":3}".getBytes(UTF_8);
        decoder.decode(record, 0, record.length, StructVector.of(columns));
        decoder.decode(record, 0, record.length, StructVector.of(columns));

        assertThat(decoder.takeUnknownKeys()).isEqualTo(Map.of("v.b", 2L, "w", 2L));
        assertThat(decoder.takeUnknownKeys()).isEmpty();
    }

    private static Object decode(String type, String record) throws Rejection {
        List<Column> columns = List.of(Column.parse("v " + type));
        StructVector batch = StructVector.of(columns);
        byte[] bytes = record.getBytes(UTF_8);
        new JsonDecoder(
                        columns.stream().map(Field::of).toList(),
                        new Scalars(ZoneId.of("Asia/Tokyo"), FileFormat.PARQUET))
                .decode(bytes, 0, bytes.length, batch);
        return VectorValues.of(columns.get(0).type(), batch.field(0), 0);
    }
}
