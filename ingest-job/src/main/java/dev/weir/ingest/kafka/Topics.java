package dev.weir.ingest.kafka;

import static java.util.stream.Collectors.toMap;

import dev.weir.ledger.Position;
import dev.weir.ledger.seal.KafkaView;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Subscription;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** Kafka's metadata and offsets. A call that gets no answer throws a {@link WeirException} in some seconds. */
public interface Topics extends AutoCloseable {
    /** A topic that exists. Its id changes when it is deleted and made again. */
    record Topic(String name, String id, int partitionCount) {
        public List<KafkaPartition> partitions() {
            return IntStream.range(0, partitionCount)
                    .mapToObj(partition -> new KafkaPartition(name, partition))
                    .toList();
        }
    }

    enum Mark {
        /** The first offset that retention has left. */
        EARLIEST,
        /** Where a reader of committed records must wait: before the oldest open transaction. */
        LAST_STABLE,
        /** The end of the log, open transactions included. */
        HIGH_WATERMARK
    }

    /** Those of the topics that exist, by name. */
    Map<String, Topic> describe(Collection<String> names);

    /** The names of all topics but Kafka's own. */
    Set<String> names();

    /** The topics of one table that exist. */
    default Map<String, Topic> describe(Subscription topics) {
        return describeAll(List.of(topics));
    }

    /** The topics of several tables that exist. */
    default Map<String, Topic> describeAll(Collection<Subscription> tables) {
        Set<String> wanted = new TreeSet<>();
        tables.forEach(table -> wanted.addAll(table.names()));
        if (tables.stream().anyMatch(table -> table.pattern() != null)) {
            names().stream()
                    .filter(name -> tables.stream().anyMatch(table -> table.includes(name)))
                    .forEach(wanted::add);
        }
        return describe(wanted);
    }

    Map<KafkaPartition, Long> offsets(Collection<KafkaPartition> partitions, Mark mark);

    /**
     * For each position below which the log has been truncated, the first offset that no longer holds what was read. The
     * log may have grown past the position again.
     */
    Map<KafkaPartition, Long> truncations(Collection<Position> positions);

    /** The first offset at or after a time, for the partitions that have one. */
    Map<KafkaPartition, Long> offsetsAt(Collection<KafkaPartition> partitions, Instant time);

    Map<KafkaPartition, Long> groupOffsets(String group);

    /** A topic's settings, such as {@code retention.ms}. */
    Map<String, String> settings(String topic);

    /** Commits offsets to a consumer group, only for lag monitors. It neither waits nor fails. */
    void report(String group, Map<KafkaPartition, Long> offsets);

    /** What the topics of some tables hold now. */
    default KafkaView view(Collection<Subscription> tables, InstantSource clock) {
        Instant time = clock.instant();
        Collection<Topic> topics = describeAll(tables).values();
        Map<KafkaPartition, Long> highWatermarks = Map.of();
        try {
            highWatermarks = offsets(partitionsOf(topics), Mark.HIGH_WATERMARK);
        } catch (WeirException leaderless) {
            // Rows can be committed all the same. Only idleness needs the high watermarks.
            LoggerFactory.getLogger(Topics.class)
                    .warn("No Kafka partition counts as idle this time: {}", leaderless.getMessage());
        }
        return new KafkaView(
                time, topics.stream().collect(toMap(Topic::name, Topic::id)), partitionsOf(topics), highWatermarks);
    }

    @Override
    default void close() {}

    static List<KafkaPartition> partitionsOf(Collection<Topic> topics) {
        return topics.stream()
                .flatMap(topic -> topic.partitions().stream())
                .sorted()
                .toList();
    }
}
