package dev.weir.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One job writes all the tables here, and Spark reads them through the metastore. */
class ValuesIT {
    private static final List<String> PLACES = List.of("a/b", "x=y", "12:30", "电脑", "100%", "it's");
    private static Scenario scenario;

    @BeforeAll
    static void ingest() throws IOException {
        scenario = new Scenario();
        scenario.pipeline(
                """
                defaults: {time-zone: America/New_York}
                tables:
                  - {name: $.parquet, topics: [$_types], columns: %1$s}
                  - {name: $.orc, topics: [$_types], stored-as: orc, columns: %1$s}
                  - {name: $.places, topics: [$_places], columns: [id BIGINT, place STRING, after INT], partition-by: [place]}
                  - {name: $.mixed, topics: [$_mixed], location: mixed, columns: [id INT, ts TIMESTAMP], partition-by: %2$s}
                """
                        .formatted(EveryType.COLUMNS, Scenario.HOURLY));
        for (String topic : List.of("types", "places", "mixed")) {
            scenario.createTopic(topic, 1);
        }
        scenario.send("types", 0, EveryType.RECORDS);
        scenario.send(
                "places",
                0,
                IntStream.range(0, PLACES.size())
                        .mapToObj(id -> "{\"id\":%d,\"place\":\"%s\",\"after\":%1$d}".formatted(id, PLACES.get(id)))
                        .toList());
        scenario.send("places", 0, "{\"id\":10,\"place\":null}", "{\"id\":11,\"place\":\"\"}");
        scenario.send(
                "mixed",
                0,
                Scenario.row(1, "10:00"),
                null,
                "{}",
                "{\"id\":2,\"ts",
                Scenario.row(3, "10:01"),
                Scenario.row(3_000_000_000L, "10:02"),
                "{\"id\":3.5}",
                "{\"id\":1,\"ID\":2}");
        scenario.ingest();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void sparkShowsEveryValueAsItWasProduced(String table) throws IOException {
        assertThat(EveryType.withoutNullColumns(scenario.sql("SELECT * FROM $." + table + " ORDER BY id")))
                .isEqualTo(EveryType.shown());
    }

    @Test
    void aFilterOnAnyPartitionValueFindsItsRow() throws IOException {
        for (String place : PLACES) {
            assertThat(scenario.column("SELECT after FROM $.places WHERE place = \"" + place + "\""))
                    .containsExactly(String.valueOf(PLACES.indexOf(place)));
        }
        assertThat(scenario.column("SELECT id FROM $.places WHERE place IS NULL"))
                .containsExactlyInAnyOrder("10", "11");
    }

    @Test
    void badRecordsBecomeRejectsWithTheirBytesOffsetAndReason() throws IOException {
        assertThat(scenario.ids("mixed")).containsExactly(1L, 3L);
        assertThat(
                        scenario.column(
                                "SELECT concat_ws(' | ', string(kafka_offset), string(value), reason) FROM $.mixed_rejects ORDER BY kafka_offset"))
                .containsExactly(
                        "2 | {} | no event time: column ts is missing or null",
                        "3 | {\"id\":2,\"ts | bad JSON: the record ends too soon, after 11 bytes",
                        "5 | " + Scenario.row(3_000_000_000L, "10:02")
                                + " | column id is out of range for int: 3000000000",
                        "6 | {\"id\":3.5} | column id is not a whole number: 3.5",
                        "7 | {\"id\":1,\"ID\":2} | column id is given twice, as keys match in any case: \"ID\"");
        assertThat(scenario.files("mixed").committedRecords()).isEqualTo(8);
    }

    @Test
    void runningAgainAddsNothing() throws IOException {
        List<Path> before = scenario.files("mixed").data();

        assertThat(scenario.ingest().json().findValuesAsText("records")).containsExactly("0", "0", "0", "0");
        assertThat(scenario.files("mixed").data()).isEqualTo(before);
        assertThat(scenario.ids("orc")).isEqualTo(Scenario.ids(0, 4));
    }

    @Test
    void lagMonitorsSeeTheCommittedOffsets() throws IOException {
        assertThat(Stack.kafka()
                        .groupOffsets("weir-" + scenario.name)
                        .get(new org.apache.kafka.common.TopicPartition(scenario.topic("mixed"), 0))
                        .offset())
                .isEqualTo(8);
    }
}
