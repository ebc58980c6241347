package dev.weir.e2e;

import static dev.weir.e2e.Scenario.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.testbed.Child;
import dev.weir.testbed.Kafka;
import dev.weir.testbed.TableFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** What sealing rests on in a real broker. The rules themselves are tested with a fake clock, in protocol-tests. */
@Isolated("it stops the shared broker")
class SealingIT {
    private static final String KEYS = "parallelism: 5\ndefaults: {commit: {interval: 300ms}, seal: {idle: 2s}}";

    @AutoClose
    private final Scenario scenario = new Scenario();

    SealingIT() throws IOException {}

    @Test
    void silenceSealsButAnOpenTransactionDoesNot() throws IOException {
        scenario.hourlyTables(3, KEYS, "quiet", "aborted", "tombstones", "open", "grown");
        scenario.send("quiet", 0, row(0, "10:05"), row(1, "12:10"));
        scenario.send("quiet", 1, row(2, "10:55"), row(3, "12:09"));
        scenario.send("tombstones", 0, row(0, "10:05"));
        scenario.send("tombstones", 1, null, null);
        try (KafkaProducer<byte[], byte[]> producer =
                Stack.kafka().producer(Map.of("transactional.id", scenario.name, "transaction.timeout.ms", "600000"))) {
            producer.initTransactions();
            begin(producer, "aborted", row(0, "10:05")).commitTransaction();
            begin(producer, "aborted", row(1, "10:06")).abortTransaction();
            begin(producer, "aborted", row(2, "10:07")).commitTransaction();
            scenario.send("open", 0, row(0, "10:05"));
            begin(producer, "open", row(1, "10:06"));

            Child job = scenario.start("ingest");
            for (String table : List.of("quiet", "aborted", "tombstones")) {
                job.awaitThat("hour 10 of " + table + " sealed", () -> scenario.files(table)
                        .isSealed(10));
            }
            Stack.kafka().grow(scenario.topic("grown"), 4);
            scenario.send("grown", 3, row(0, "10:05"), row(1, "10:06"));
            job.awaitThat(
                    "the added partition read", () -> scenario.files("grown").isSealed(10));
            assertThat(scenario.files("open").committedRecords()).isOne();
            assertThat(scenario.files("open").isSealed(10)).isFalse();

            producer.commitTransaction();
            job.awaitThat("the transaction's hour sealed", () -> scenario.files("open")
                    .isSealed(10));
            job.stop().succeeded();
        }

        assertThat(scenario.ids("aborted")).containsExactly(0L, 2L);
        for (String table : List.of("quiet", "aborted", "open", "grown")) {
            JsonNode marker = scenario.files(table).success(TableFiles.hour(10)).orElseThrow();
            assertThat(marker.get("rows") + " " + marker.get("revision") + " " + marker.get("sealed_by"))
                    .as(table)
                    .isEqualTo("2 1 \"idleness\"");
        }
    }

    @Test
    void aBrokerThatIsDownForLongerThanIdleSealsNothing() throws IOException {
        scenario.hourlyTables(1, KEYS.replace("2s", "8s"), "events");
        TableFiles events = scenario.files("events");
        scenario.send("events", 0, row(0, "10:05"));
        Child job = scenario.start("ingest");
        job.awaitThat("a commit", () -> events.committedRecords() == 1);
        Stack.broker().child().signal("STOP");
        try {
            job.awaitThat("the outage reported, which takes 15 seconds", () -> job.err()
                    .contains("Cannot reach Kafka"));
            assertThat(events.isSealed(10)).isFalse();
        } finally {
            Stack.broker().child().signal("CONT");
        }
        job.awaitThat("hour 10 sealed", () -> events.isSealed(10));
    }

    private KafkaProducer<byte[], byte[]> begin(KafkaProducer<byte[], byte[]> producer, String table, String value) {
        producer.beginTransaction();
        producer.send(Kafka.record(scenario.topic(table), 0, value));
        producer.flush();
        return producer;
    }
}
