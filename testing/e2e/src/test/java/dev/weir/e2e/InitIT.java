package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testbed.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InitIT {
    @AutoClose
    private final Scenario scenario = new Scenario();

    InitIT() throws IOException {}

    @ParameterizedTest
    @ValueSource(strings = {"orders.jsonl", "orders.csv"})
    void aSampleBecomesATableByCategory(String sample) throws IOException {
        boolean isCsv = sample.endsWith("csv");
        scenario.createTopic("orders", 1);
        scenario.send(
                "orders",
                0,
                Files.readAllLines(Checkout.root().resolve("examples").resolve(sample)));

        Files.writeString(
                scenario.file,
                init(
                        "orders",
                        "--metastore",
                        Stack.metastore(),
                        "--table",
                        scenario.named("$.orders"),
                        "--partition-by",
                        "category",
                        "--fields",
                        "id,time,money,category"));
        scenario.ingest();

        assertThat(scenario.file)
                .content(UTF_8)
                .contains(isCsv ? "- {name: time, type: TIMESTAMP, pattern: seconds}" : "- timestamp STRING");
        assertThat(scenario.column("SELECT concat(category, ' ', sum(money)) FROM $.orders GROUP BY category"))
                .containsExactlyInAnyOrder(
                        isCsv
                                ? new String[] {"电脑 10.1", "手机 96.6"}
                                : new String[] {"电脑 4513.0", "手机 9862.0", "家电 1550.0"});
    }

    @Test
    void itFindsTypesNamesAndTheEventTime() throws IOException {
        scenario.createTopic("mixed", 1);
        scenario.send(
                "mixed",
                0,
                "{\"due_date\":\"2093-01-01 00:00\",\"user-id\":1,\"价格\":1,\"seenAt\":1769842800000,\"geo\":{\"lat\":1},\"any\":1,\"dt\":\"x\"}",
                "{\"due_date\":\"2093-01-01 00:00\",\"user-id\":2,\"价格\":1.5,\"seenAt\":1769842800001,\"geo\":{\"tags\":[true]},\"any\":[]}");

        assertThat(init("mixed"))
                .contains(
                        "{name: user_id, type: BIGINT, from: [user-id]}",
                        "{name: c3, type: DOUBLE, from: [\"价格\"]}",
                        "geo struct<lat:bigint,tags:array<boolean>>",
                        "any STRING",
                        "{name: event_dt, from: seenat, pattern: yyyy-MM-dd}");
    }

    @Test
    void itWritesUnitsJoinsDottedKeysAndRemarksOnDebeziumsEncodings() throws IOException {
        String change =
                "{\"op\":\"c\",\"source\":{\"ts_ms\":1769842800000},\"after\":{\"price\":\"B88=\",\"hired\":7000,%s}}";
        scenario.createTopic("changes", 1);
        scenario.send(
                "changes",
                0,
                change.formatted("\"end_time\":1735689600000,\"log.level\":\"a\""),
                change.formatted("\"end_time\":63072000000,\"log\":{\"level\":\"b\"}"));

        assertThat(init("changes"))
                .contains(
                        "price STRING  # looks like Base64: if a decimal, set",
                        "hired BIGINT  # if a date,",
                        "{name: end_time, type: TIMESTAMP, pattern: millis}",
                        "{name: log_level, type: STRING, from: log.level}")
                .doesNotContain("struct");
    }

    private String init(String topic, String... options) throws IOException {
        return scenario.weir(Stream.concat(
                                Stream.of(
                                        "init",
                                        "--bootstrap-servers",
                                        Stack.kafka().address(),
                                        "--topic",
                                        scenario.topic(topic)),
                                Stream.of(options))
                        .toArray())
                .await()
                .succeeded()
                .out();
    }
}
