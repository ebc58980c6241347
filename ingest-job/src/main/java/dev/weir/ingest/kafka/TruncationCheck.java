package dev.weir.ingest.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import dev.weir.model.pipeline.KafkaSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Asks a Kafka partition's leader whether its log still holds what was read from an earlier leader. The admin client
 * cannot ask that, but a consumer does when it is given an offset with its leader epoch.
 */
record TruncationCheck(KafkaSettings settings) {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(50);

    /** As {@link Topics#truncations}, for positions that have a last record which retention has left. */
    Map<KafkaPartition, Long> of(List<Position> positions) {
        Map<KafkaPartition, Long> truncations = new HashMap<>();
        Consumer<ByteBuffer, ByteBuffer> consumer = KafkaClients.consumer(settings);
        try {
            for (Position position : positions) {
                firstDifference(consumer, position).ifPresent(offset -> truncations.put(position.source(), offset));
            }
            return truncations;
        } catch (KafkaException failure) {
            throw KafkaClients.explain(settings, failure);
        } finally {
            consumer.close(Duration.ZERO);
        }
    }

    private static OptionalLong firstDifference(Consumer<ByteBuffer, ByteBuffer> consumer, Position position) {
        TopicPartition partition = KafkaClients.toTopicPartition(position.source());
        Instant deadline = Instant.now().plus(PATIENCE);
        consumer.assign(List.of(partition));
        // This also tells the consumer of the leader, without which it would take the offset on trust.
        long end =
                requireNonNull(consumer.endOffsets(List.of(partition), PATIENCE).get(partition));
        KafkaClients.seek(consumer, position);
        try {
            // Only transaction markers and aborted records lay between the last record and the position.
            while (consumer.position(partition, PATIENCE) < Math.min(position.offset(), end)) {
                OptionalLong found = consumer.poll(POLL).records(partition).stream()
                        .mapToLong(ConsumerRecord::offset)
                        .filter(offset -> offset < position.offset())
                        .findFirst();
                if (found.isPresent()) {
                    return found;
                }
                if (Instant.now().isAfter(deadline)) {
                    throw new TimeoutException("no records of " + partition + " came");
                }
            }
            return OptionalLong.empty();
        } catch (LogTruncationException truncated) {
            OffsetAndMetadata divergent = truncated.divergentOffsets().get(partition);
            return OptionalLong.of(divergent == null ? position.offset() : divergent.offset());
        }
    }
}
