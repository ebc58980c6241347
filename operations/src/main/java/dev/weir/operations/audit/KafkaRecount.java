package dev.weir.operations.audit;

import dev.weir.ingest.kafka.Topics;
import dev.weir.ingest.read.Sampler;
import dev.weir.ledger.Position;
import dev.weir.ledger.Range;
import dev.weir.ledger.table.Finding;
import dev.weir.model.KafkaPartition;
import dev.weir.model.pipeline.KafkaSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** Counts again, in Kafka, the records of the ranges that it still holds whole. */
public record KafkaRecount(Topics kafka, KafkaSettings settings) {
    /** Adds a finding for each range that differs, and returns how many records it counted. */
    long count(Map<KafkaPartition, List<Range>> spans, List<Finding> findings) {
        Map<String, Topics.Topic> topics = kafka.describe(
                spans.keySet().stream().map(KafkaPartition::topic).toList());
        Map<KafkaPartition, Long> earliest = kafka.offsets(Topics.partitionsOf(topics.values()), Topics.Mark.EARLIEST);
        Map<KafkaPartition, Long> ends = kafka.offsets(earliest.keySet(), Topics.Mark.LAST_STABLE);
        long total = 0;
        try (Sampler sampler = new Sampler(settings)) {
            for (Range span : spans.values().stream().flatMap(List::stream).toList()) {
                Topics.Topic topic = topics.get(span.topic());
                if (topic != null
                        && Position.isSameTopic(topic.id(), span.topicId())
                        && span.from() >= earliest.getOrDefault(span.source(), Long.MAX_VALUE)
                        && span.to() <= ends.getOrDefault(span.source(), 0L)) {
                    LongAdder found = new LongAdder();
                    if (sampler.read(span.source(), span.from(), span.to(), record -> found.increment())) {
                        total += found.sum();
                        compare(span, found.sum()).ifPresent(findings::add);
                    }
                }
            }
        }
        return total;
    }

    /** A compacted topic loses records by design, but never gains any. */
    private Optional<Finding> compare(Range span, long found) {
        long recorded = span.counts().records();
        if (found == recorded
                || (found < recorded
                        && kafka.settings(span.topic())
                                .getOrDefault("cleanup.policy", "")
                                .contains("compact"))) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Finding.Kind.KAFKA,
                "",
                "Offsets " + span.from() + "-" + (span.to() - 1) + " of " + span.source() + " hold " + found
                        + " records, but the ledger has " + recorded + "."));
    }
}
