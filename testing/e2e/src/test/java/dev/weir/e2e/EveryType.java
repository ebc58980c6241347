package dev.weir.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.testbed.JsonText;
import java.util.List;

/** Records with a value of every type, and what a reader in {@link Stack#ZONE} must show for each. */
final class EveryType {
    static final String COLUMNS =
            """
            [id BIGINT, flag BOOLEAN, tiny TINYINT, small SMALLINT, whole INT, single FLOAT, twice DOUBLE,
             "d9 DECIMAL(9,2)", "d18 DECIMAL(18,4)", "d38 DECIMAL(38,10)", text STRING, bounded VARCHAR(5), fixed CHAR(2),
             raw BINARY, day DATE, moment TIMESTAMP, numbers ARRAY<INT>, grid ARRAY<ARRAY<INT>>,
             "items ARRAY<STRUCT<a:INT>>", "tags MAP<STRING,INT>", "buyer STRUCT<orderid:BIGINT,since:TIMESTAMP>"]"""
                    .replace("\n", "");

    static final List<String> RECORDS = List.of(
            """
            {"id":0,"flag":true,"tiny":127,"small":32767,"whole":2147483647,"single":1.5,"twice":0.1,"d9":9999999.99,
             "d18":99999999999999.9999,"d38":9999999999999999999999999999.9999999999,"text":"电脑 \\ud83d\\ude00 \\"a\\"\\n",
             "bounded":"héllo","fixed":"ab","raw":"AP8=","day":"2026-01-31","moment":"2025-04-02 03:04:05.678901",
             "numbers":[1,null],"grid":[[1,2]],"items":[{"a":7}],"tags":{"x":1,"y":null},
             "buyer":{"orderId":5,"since":"2026-01-31T07:00:00+08:00"}}""",
            """
            {"id":1,"flag":false,"tiny":-128,"small":-32768,"whole":3.0,"single":-2,"twice":"1450","d9":-0.01,"d18":-0.01,
             "d38":-0.01,"text":7,"bounded":"","raw":"","day":"1899-12-30","moment":"1969-12-31 12:00:00.5",
             "numbers":[],"grid":[[],null],"items":[null,{}],"tags":{},"buyer":{}}""",
            "{\"id\":2}",
            "\uFEFF { \"moment\" : 1769842800123456, \"ID\" : 3, \"other\" : [1] }\r\n");

    private static final List<String> SHOWN = List.of(
            """
            {"id":0,"flag":true,"tiny":127,"small":32767,"whole":2147483647,"single":1.5,"twice":0.1,"d9":9999999.99,
             "d18":99999999999999.9999,"d38":9999999999999999999999999999.9999999999,"text":"电脑 😀 \\"a\\"\\n",
             "bounded":"héllo","fixed":"ab","raw":"AP8=","day":"2026-01-31","moment":"2025-04-02 03:04:05.678901",
             "numbers":[1,null],"grid":[[1,2]],"items":[{"a":7}],"tags":{"x":1,"y":null},
             "buyer":{"orderid":5,"since":"2026-01-30 18:00:00.000000"}}""",
            """
            {"id":1,"flag":false,"tiny":-128,"small":-32768,"whole":3,"single":-2.0,"twice":1450.0,"d9":-0.01,"d18":-0.0100,
             "d38":-0.0100000000,"text":"7","bounded":"","raw":"","day":"1899-12-30","moment":"1969-12-31 12:00:00.500000",
             "numbers":[],"grid":[[],null],"items":[null,{"a":null}],"tags":{},"buyer":{"orderid":null,"since":null}}""",
            "{\"id\":2}",
            "{\"id\":3,\"moment\":\"2026-01-31 02:00:00.123456\"}");

    private EveryType() {}

    static List<JsonNode> shown() {
        return SHOWN.stream().map(JsonText::parse).toList();
    }

    static List<JsonNode> withoutNullColumns(List<JsonNode> rows) {
        return rows.stream()
                .<JsonNode>map(row -> ((ObjectNode) row).removeNulls())
                .toList();
    }
}
