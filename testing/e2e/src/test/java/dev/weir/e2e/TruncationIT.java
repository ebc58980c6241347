package dev.weir.e2e;

import static dev.weir.e2e.Scenario.ids;
import static dev.weir.e2e.Scenario.row;
import static dev.weir.e2e.Scenario.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testbed.Child;
import dev.weir.testbed.Java;
import dev.weir.testbed.Kafka;
import dev.weir.testbed.Server;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A broker that loses the end of a log, as an unclean election of a leader makes it, and then writes on past it. */
class TruncationIT {
    @AutoClose
    private final Scenario scenario = new Scenario();

    TruncationIT() throws IOException {}

    @Test
    void aTablePausesAndNamesTheOffsetsWhileOneThatLostNothingGoesOn() throws Exception {
        Path data = scenario.directory.resolve("kafka");
        try (Server broker = Server.broker(
                        data, Java.LIGHT, "broker.session.timeout.ms=2000", "broker.heartbeat.interval.ms=500");
                Kafka kafka = new Kafka(broker.address(), Map.of())) {
            Files.writeString(
                    scenario.file,
                    """
name: truncation
kafka: {bootstrap-servers: "%s"}
defaults: {columns: [id BIGINT], commit: {interval: 200ms}}
tables:
  - {name: cut, topics: [cut], location: cut}
  - {name: whole, topics: [whole], location: whole}
"""
                            .formatted(broker.address()));
            kafka.create("cut", 1);
            kafka.create("whole", 1);
            Path segment = data.resolve("logs/cut-0/00000000000000000000.log");
            kafka.send("cut", 0, rows(0, 6, "10:00"));
            long sixRecords = Files.size(segment);
            kafka.send("cut", 0, rows(6, 10, "10:00"));
            // The marker of its transaction leaves the table's position beyond its last record.
            try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("transactional.id", "whole"))) {
                producer.initTransactions();
                producer.beginTransaction();
                producer.send(Kafka.record("whole", 0, row(0, "10:00"))).get();
                producer.commitTransaction();
            }
            Child job = scenario.start("ingest");
            job.awaitThat(
                    "the rows",
                    () -> scenario.files("cut").committedRecords() == 10
                            && scenario.files("whole").committedRecords() == 1);

            job.signal("STOP");
            broker.close();
            try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                log.truncate(sixRecords);
            }
            broker.restart();
            try (Kafka again = new Kafka(broker.address(), Map.of())) {
                again.send("cut", 0, rows(10, 20, "10:00"));
                again.send("whole", 0, rows(1, 2, "10:00"));
            }
            job.signal("CONT");

            String named = "Kafka has truncated the log of cut partition 0, and lost offsets 6-9";
            job.awaitThat(
                    "the pause",
                    () -> job.err().contains(named) || scenario.files("cut").committedRecords() > 10);
            assertThat(job.err()).contains("cut is paused. " + named);
            job.close();
            Child.Result restarted = scenario.run("ingest", "--until-caught-up");
            assertThat(restarted.out()).contains("cut is paused. " + named).doesNotContain("whole is paused");

            scenario.run("accept", "--table", "cut").succeeded();
            scenario.ingest();
            assertThat(scenario.column(
                            "SELECT id FROM parquet.`" + scenario.files("cut").root() + "` ORDER BY id"))
                    .isEqualTo(ids(0, 20).stream().map(String::valueOf).toList());
            assertThat(scenario.files("whole").committedRecords()).isEqualTo(2);
        }
    }
}
