package dev.weir.model;

import java.io.Serializable;
import java.util.Comparator;

/** A partition of a topic, as against a partition of a table. */
public record KafkaPartition(String topic, int partition) implements Comparable<KafkaPartition>, Serializable {
    private static final Comparator<KafkaPartition> ORDER =
            Comparator.comparing(KafkaPartition::topic).thenComparingInt(KafkaPartition::partition);

    @Override
    public int compareTo(KafkaPartition other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return topic + " partition " + partition;
    }
}
