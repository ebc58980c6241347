package dev.weir.ingest.commit;

import dev.weir.catalog.ledger.Position;
import dev.weir.ingest.kafka.Topics;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Subscription;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What Kafka held no earlier than {@code time}. The time is noted first, so whatever was produced before it is below
 * these high watermarks.
 *
 * @param highWatermarks lacks the partitions that could not be asked
 */
public record KafkaView(Instant time, Map<String, Topics.Topic> topics, Map<KafkaPartition, Long> highWatermarks) {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaView.class);

    public static KafkaView take(Topics kafka, Collection<Subscription> tables, InstantSource clock) {
        Instant time = clock.instant();
        Map<String, Topics.Topic> topics = kafka.describeAll(tables);
        try {
            return new KafkaView(
                    time, topics, kafka.offsets(Topics.partitionsOf(topics.values()), Topics.Mark.HIGH_WATERMARK));
        } catch (WeirException leaderless) {
            // Rows can be committed all the same. Only idleness needs the high watermarks.
            LOG.warn("No Kafka partition counts as idle this time: {}", leaderless.getMessage());
            return new KafkaView(time, topics, Map.of());
        }
    }

    /** Whether a topic is still the one that has this id. */
    boolean has(String topic, String id) {
        Topics.Topic found = topics.get(topic);
        return found != null && Position.isSameTopic(found.id(), id);
    }
}
