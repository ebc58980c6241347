package dev.weir.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumTest {
    private static final String ROW = "{\"id\":1,\"price\":\"BNI=\",\"day\":20484,\"at\":1769850000000001}";
    private static final String SHOWN = "1970-01-01T00:00:02Z, 1, 12.34, 2026-01-31, 2026-01-31T00:00:00.000001Z]";
    private static final String FIELDS =
            """
            [{"field":"id"},{"field":"price","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}},
             {"field":"day","name":"io.debezium.time.Date"},{"field":"at","name":"io.debezium.time.MicroTimestamp"}]""";

    private final Decoding table =
            new Decoding("{format: debezium-json}", "id INT, \"price DECIMAL(10,2)\", day DATE, at TIMESTAMP");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachChangeIsARow(boolean hasEnvelope) {
        assertThat(table.of(change("c", "null", ROW, hasEnvelope))).isEqualTo("[c, " + SHOWN);
        assertThat(table.of(change("u", "null", ROW, hasEnvelope))).isEqualTo("[u, " + SHOWN);
        assertThat(table.of(change("d", ROW, "null", hasEnvelope))).isEqualTo("[d, " + SHOWN);
        assertThat(table.of(change("t", "null", "null", hasEnvelope)))
                .isEqualTo("[t, 1970-01-01T00:00:02Z, null, null, null, null]");
        assertThat(table.of(hasEnvelope ? "{\"schema\":null,\"payload\":null}" : "null"))
                .isEqualTo("skip");
        assertThat(table.of(change("d", "null", "null", hasEnvelope))).contains("its \"before\" is not an object");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void columnsTakeTheFieldsOfTheSource(boolean hasEnvelope) {
        Decoding sourced = new Decoding(
                "{format: debezium-json}",
                """
                id INT, {name: lsn, type: BIGINT, from: $source.lsn}, {name: tx, type: STRING, from: $source.txid},
                {name: db, type: STRING, from: $source.db}, {name: gtid, type: STRING, from: $source.gtid}""");
        String change = change("c", "null", ROW, hasEnvelope)
                .replace("2000}", "2000,\"lsn\":24023128,\"txId\":555,\"db\":\"shop\"}");

        assertThat(sourced.of(change)).endsWith(", 1, 24023128, 555, shop, null]");
        assertThat(sourced.of(change.replace("24023128", "\"0/16B\""))).isEqualTo("!column lsn is not a bigint: 0/16B");
        assertThatThrownBy(() -> new Decoding("{}", "{name: lsn, type: BIGINT, from: $source.lsn}"))
                .hasMessageContaining("only debezium-json has $source.lsn");
    }

    @Test
    void theEnvelopesScaleCountsAndNotTheColumns() {
        assertThat(new Decoding("{format: debezium-json}", "\"price DECIMAL(10,4)\"")
                        .of(change("c", "null", ROW, true)))
                .endsWith("12.3400]");
    }

    @Test
    void digitsThatCouldBeBase64NeedAWord() {
        String digits = change("c", "null", "{\"price\":\"1234\"}", false);

        assertThat(table.of(digits)).contains("set input.decimals");
        assertThat(table.of(digits.replace("1234", "1.25"))).contains(" 1.25,");
        assertThat(new Decoding("{format: debezium-json, decimals: text}", "\"price DECIMAL(10,2)\"").of(digits))
                .endsWith("1234.00]");
    }

    @Test
    void damagedChangesAreRowsOnlyIfTheyAreJson() {
        Random random = new Random(1);
        ObjectMapper jackson = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        int rows = 0;
        for (int trial = 0; trial < 10_000; trial++) {
            byte[] damaged = Damage.to(change("c", "null", ROW, trial % 2 == 0).getBytes(UTF_8), random);
            if (table.of(damaged).startsWith("[")) {
                rows++;
                assertThatCode(() -> jackson.readTree(damaged)).doesNotThrowAnyException();
            }
        }
        assertThat(rows).isBetween(1000, 9000);
    }

    private static String change(String operation, String before, String after, boolean hasEnvelope) {
        String payload = "{\"before\":%s,\"after\":%s,\"source\":{\"ts_ms\":2000},\"op\":\"%s\",\"ts_ms\":3000}"
                .formatted(before, after, operation);
        return !hasEnvelope
                ? payload
                : "{\"schema\":{\"fields\":[{\"field\":\"before\",\"fields\":%1$s},{\"field\":\"after\",\"fields\":%1$s}]},\"payload\":%2$s}"
                        .formatted(FIELDS, payload);
    }
}
