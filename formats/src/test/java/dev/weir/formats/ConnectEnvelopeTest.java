package dev.weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConnectEnvelopeTest {
    private static final String SCHEMA = "{\"type\":\"struct\",\"fields\":[{\"type\":\"int32\",\"field\":\"id\"}]}";
    private static final String RECORD = "{\"schema\":" + SCHEMA + ",\"payload\":{\"id\":1}}";

    @Test
    void thePayloadIsTheRecord() {
        Decoding table = new Decoding("{}", "id INT, {name: rest, type: STRING, from: $rest}");

        assertThat(table.of(RECORD)).isEqualTo("[1, null]");
        assertThat(table.of("\uFEFF{ \"payload\" : {\"id\":2,\"x\":3} ,\n \"schema\" : " + SCHEMA + " }\n"))
                .isEqualTo("[2, {\"x\":3}]");
        assertThat(table.of("{\"schema\":null,\"payload\":{\"id\":3}}")).isEqualTo("[3, null]");
        assertThat(table.of("{\"schema\":null,\"payload\":null}")).isEqualTo("skip");
        assertThat(table.of("{\"schema\":{\"type\":\"string\"},\"payload\":\"a line\"}"))
                .isEqualTo("!the payload in Kafka Connect's envelope is not an object");
        assertThat(table.of(RECORD + "}")).startsWith("!bad JSON");
    }

    @Test
    void decimalsDatesAndTimesAreReadAsTheSchemaSays() {
        Decoding table = new Decoding(
                "{}", "\"price DECIMAL(10,4)\", day DATE, at TIMESTAMP, wall TIMESTAMP, \"fees MAP<STRING,DOUBLE>\"");
        String record =
                """
                {"schema":{"type":"struct","fields":[
                  {"field":"price","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}},
                  {"field":"day","name":"org.apache.kafka.connect.data.Date"},
                  {"field":"at","name":"org.apache.kafka.connect.data.Timestamp"},
                  {"field":"wall","name":"io.debezium.time.Timestamp"},
                  {"field":"fees","values":{"name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"1"}}}]},
                 "payload":{"price":"BNI=","day":20484,"at":63072000000,"wall":63072000000,"fees":{"a":"BNI="}}}""";

        assertThat(table.of(record))
                .isEqualTo("[12.3400, 2026-01-31, 1972-01-01T00:00:00Z, 1971-12-31T15:00:00Z, [[a, 123.4]]]");
        assertThat(table.of(record.replace("\"2\"", "\"3\""))).startsWith("[1.2340,");
    }

    @Test
    void aPayloadMayHaveAFieldNamedPayload() {
        assertThat(
                        new Decoding("{}", "id INT, payload STRING")
                                .of(
                                        """
                                {"schema":{"type":"struct","fields":[{"field":"id"},{"field":"payload"}]},
                                 "payload":{"id":1,"payload":"inner"}}"""))
                .isEqualTo("[1, inner]");
    }

    @Test
    void aTableThatReadsTheEnvelopeItselfGetsIt() {
        assertThat(new Decoding("{}", "schema STRING, payload STRING").of(RECORD))
                .isEqualTo("[" + SCHEMA + ", {\"id\":1}]");
        assertThat(new Decoding("{}", "{name: n, type: INT, from: payload.id}, note STRING").of(RECORD))
                .isEqualTo("[1, null]");
        assertThat(new Decoding("{}", "{name: rest, type: STRING, from: $rest}").of(RECORD))
                .isEqualTo("[" + RECORD + "]");
    }

    @Test
    void otherRecordsWithThoseKeysAreReadAsTheyStand() {
        Decoding table = new Decoding("{}", "id INT, {name: rest, type: STRING, from: $rest}");

        assertThat(table.of("{\"schema\":null,\"payload\":{\"id\":1},\"id\":2}"))
                .startsWith("[2, {\"schema\"");
        assertThat(table.of("{\"schema\":\"v2\",\"payload\":{\"id\":1}}")).startsWith("[null, {\"schema\"");
        assertThat(table.of("{\"payload\":{\"id\":1}}")).startsWith("[null, {\"payload\"");
    }
}
