package dev.weir.ledger.seal;

import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What Kafka held no earlier than {@code time}. The time is noted first, so whatever was produced before it is below
 * these high watermarks.
 *
 * @param topicIds by name
 * @param highWatermarks lacks the partitions that could not be asked
 */
public record KafkaView(
        Instant time,
        Map<String, String> topicIds,
        List<KafkaPartition> partitions,
        Map<KafkaPartition, Long> highWatermarks) {
    /** Whether a position's topic is still the one that it was read from. */
    public boolean hasTopicOf(Position position) {
        String id = topicIds.get(position.topic());
        return id != null && Position.isSameTopic(id, position.topicId());
    }
}
