package dev.weir.sql.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ingest.insert.CommitPolicy;
import dev.weir.ledger.Seal;
import dev.weir.model.partition.PartitionNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;

class TriggersTest {
    @Test
    void partitionTimeWaitsForTheWatermarkToPassTheDelayInItsZone() {
        CommitPolicy.Trigger trigger = trigger(
                "partition-time",
                Map.of(
                        "sink.partition-commit.watermark-time-zone",
                        "Asia/Tokyo",
                        "partition.time-extractor.timestamp-pattern",
                        "$dt $hr",
                        "partition.time-extractor.timestamp-formatter",
                        "yyyyMMdd HH"));
        long due = Instant.parse("2026-01-31T02:00:00Z").toEpochMilli();

        assertThat(trigger.judge("dt=20260131/hr=10", Duration.ofDays(1), due)).isEmpty();
        assertThat(trigger.judge("dt=20260131/hr=10", Duration.ZERO, due + 1)).contains(Seal.By.WATERMARK);
        assertThat(trigger.judge("dt=" + PartitionNames.DEFAULT + "/hr=10", Duration.ofHours(1), 0))
                .contains(Seal.By.PROCESS_TIME);
        assertThatThrownBy(() -> trigger.judge("dt=2026-01-31/hr=10", Duration.ZERO, due))
                .hasMessageContaining("Partition dt=2026-01-31/hr=10 does not give a time");
    }

    @Test
    void processTimeWaitsForThePartitionToBeAsOldAsTheDelay() {
        CommitPolicy.Trigger trigger = trigger("process-time", Map.of());

        assertThat(trigger.judge("dt=a/hr=b", Duration.ofMinutes(59), Long.MAX_VALUE))
                .isEmpty();
        assertThat(trigger.judge("dt=a/hr=b", Duration.ofHours(1), Long.MIN_VALUE))
                .contains(Seal.By.PROCESS_TIME);
    }

    private static CommitPolicy.Trigger trigger(String kind, Map<String, String> others) {
        Configuration options = Configuration.fromMap(others);
        options.setString("sink.partition-commit.trigger", kind);
        options.setString("sink.partition-commit.delay", "1 h");
        return Triggers.of(options, List.of("dt", "hr"), TriggersTest.class.getClassLoader());
    }
}
