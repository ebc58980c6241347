package dev.weir.sql.connector;

import dev.weir.ingest.insert.CommitPolicy;
import dev.weir.ledger.Seal;
import dev.weir.model.WeirException;
import dev.weir.model.partition.PartitionNames;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.connector.file.table.PartitionTimeExtractor;

/** Flink's two triggers, with Flink's own extractor of a partition's time. */
final class Triggers {
    private Triggers() {}

    /** @throws IllegalArgumentException with a message for the user */
    static CommitPolicy.Trigger of(ReadableConfig options, List<String> keys, ClassLoader loader) {
        Duration delay = options.get(FileSystemConnectorOptions.SINK_PARTITION_COMMIT_DELAY);
        CommitPolicy.Trigger byClock = (partition, age, watermark) ->
                Optional.of(Seal.By.PROCESS_TIME).filter(by -> age.compareTo(delay) >= 0);
        if (options.get(FileSystemConnectorOptions.SINK_PARTITION_COMMIT_TRIGGER)
                == FileSystemConnectorOptions.PartitionCommitTriggerType.PROCESS_TIME) {
            return byClock;
        }
        PartitionTimeExtractor extractor = PartitionTimeExtractor.create(
                loader,
                options.get(FileSystemConnectorOptions.PARTITION_TIME_EXTRACTOR_KIND),
                options.get(FileSystemConnectorOptions.PARTITION_TIME_EXTRACTOR_CLASS),
                options.get(FileSystemConnectorOptions.PARTITION_TIME_EXTRACTOR_TIMESTAMP_PATTERN),
                options.get(FileSystemConnectorOptions.PARTITION_TIME_EXTRACTOR_TIMESTAMP_FORMATTER));
        ZoneId zone = ZoneId.of(options.get(FileSystemConnectorOptions.SINK_PARTITION_COMMIT_WATERMARK_TIME_ZONE));
        return (partition, age, watermark) -> {
            List<String> values = PartitionNames.values(partition);
            try {
                long due = extractor
                        .extract(keys, values)
                        .atZone(zone)
                        .plus(delay)
                        .toInstant()
                        .toEpochMilli();
                return Optional.of(Seal.By.WATERMARK).filter(by -> watermark > due);
            } catch (RuntimeException noTime) {
                // The partition of NULLs has no time, and its rows must be seen all the same.
                if (values.contains(PartitionNames.DEFAULT)) {
                    return byClock.judge(partition, age, watermark);
                }
                throw WeirException.usage(
                        "Partition " + partition + " does not give a time (" + WeirException.rootMessage(noTime)
                                + "). Correct 'partition.time-extractor.timestamp-pattern' or 'partition.time-extractor.timestamp-formatter'.");
            }
        };
    }
}
