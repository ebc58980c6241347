package dev.weir.ledger.seal;

import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A snapshot of Kafka's topics and high watermarks. The {@code time} is noted before Kafka is asked, so every record
 * produced before it is below these high watermarks.
 *
 * @param topicIds by name
 * @param highWatermarks lacks the partitions that could not be asked
 */
public record KafkaView(
        Instant time,
        Map<String, String> topicIds,
        List<KafkaPartition> partitions,
        Map<KafkaPartition, Long> highWatermarks) {
    /** Whether a position's topic still exists, and has not been deleted and created again. */
    public boolean hasTopicOf(Position position) {
        String id = topicIds.get(position.topic());
        return id != null && Position.isSameTopic(id, position.topicId());
    }
}
