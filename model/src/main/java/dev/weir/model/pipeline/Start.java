package dev.weir.model.pipeline;

import dev.weir.model.KafkaPartition;
import java.time.Instant;
import java.util.Map;

/** Where a table begins to read on its first run. After that the ledger decides. */
public sealed interface Start {
    enum Edge implements Start {
        EARLIEST,
        LATEST
    }

    /** The first record whose Kafka time is not before this. */
    record At(Instant time) implements Start {}

    /** The offsets that a consumer group has committed. */
    record Group(String id) implements Start {}

    /** Offsets by topic and Kafka partition. */
    record Offsets(Map<KafkaPartition, Long> offsets) implements Start {}
}
