package dev.weir.ledger;

import dev.weir.model.Counts;
import dev.weir.model.KafkaPartition;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The committed offsets {@code [from, to)} of one Kafka partition. Offsets can have holes, so records are counted.
 *
 * @param progress the rows' greatest event time, each capped by its Kafka time and the clock; sealing's watermark
 * @param lastRecord null if it holds no record, or the broker gives no leader epochs
 */
public record Range(
        String topic,
        String topicId,
        int partition,
        long from,
        long to,
        Counts counts,
        @Nullable Instant progress,
        @Nullable LastRecord lastRecord) {
    public KafkaPartition source() {
        return new KafkaPartition(topic, partition);
    }

    /** This range and the one that follows it, as one. */
    public Range then(Range next) {
        if (next.from != to || !next.topicId.equals(topicId)) {
            throw new IllegalStateException(next + " does not follow " + this);
        }
        return new Range(
                topic,
                topicId,
                partition,
                from,
                next.to,
                counts.plus(next.counts),
                later(progress, next.progress),
                next.lastRecord == null ? lastRecord : next.lastRecord);
    }

    static @Nullable Instant later(@Nullable Instant first, @Nullable Instant second) {
        return first == null || (second != null && second.isAfter(first)) ? second : first;
    }
}
