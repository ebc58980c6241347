package dev.weir.ledger;

import dev.weir.model.KafkaPartition;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The next offset to read in a Kafka partition.
 *
 * @param topicId tells a topic from a later one of the same name
 * @param lastRecord null before the first record, and where the broker gives no leader epochs
 */
public record Position(String topic, String topicId, int partition, long offset, @Nullable LastRecord lastRecord)
        implements Serializable {
    /** The id of every topic on a broker that is too old to give topics ids. */
    public static final String NO_TOPIC_ID = "AAAAAAAAAAAAAAAAAAAAAA";

    public Position(String topic, String topicId, int partition, long offset) {
        this(topic, topicId, partition, offset, null);
    }

    /** False only where both ids are known and differ. */
    public static boolean isSameTopic(String id, String otherId) {
        return id.equals(otherId) || id.equals(NO_TOPIC_ID) || otherId.equals(NO_TOPIC_ID);
    }

    public KafkaPartition source() {
        return new KafkaPartition(topic, partition);
    }

    /** The same Kafka partition at another offset, with no {@code lastRecord}. */
    public Position at(long otherOffset) {
        return new Position(topic, topicId, partition, otherOffset);
    }

    public Position withTopicId(String id) {
        return new Position(topic, id, partition, offset, lastRecord);
    }
}
