package dev.weir.ingest.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.weir.ingest.kafka.KafkaClients;
import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** One Kafka consumer, and the table for which it reads each of its partitions. */
final class SharedConsumer implements AutoCloseable {
    private static final class Reading {
        private final String table;
        private final KafkaPartition source;
        private final long end;
        private long next;

        Reading(String table, Position start, long end) {
            this.table = table;
            this.source = start.source();
            this.next = start.offset();
            this.end = end;
        }

        boolean isDone() {
            return next >= end;
        }
    }

    private final Consumer<ByteBuffer, ByteBuffer> consumer;
    private final LongSupplier polledBytes;
    private final Map<TopicPartition, Reading> readings = new HashMap<>();

    <C extends Consumer<ByteBuffer, ByteBuffer>> SharedConsumer(C consumer, ToLongFunction<C> polledBytes) {
        this.consumer = consumer;
        this.polledBytes = () -> polledBytes.applyAsLong(consumer);
    }

    /** A consumer has one position per partition, so two tables of one topic need two consumers. */
    boolean canTake(Instruction.Assign assignment) {
        return assignment.positions().stream()
                .noneMatch(position -> readings.containsKey(KafkaClients.toTopicPartition(position.source())));
    }

    void take(Instruction.Assign assignment) {
        List<Position> unread = new ArrayList<>();
        for (Position start : assignment.positions()) {
            long end = assignment.ends().getOrDefault(start.source(), Long.MAX_VALUE);
            if (start.offset() < end) {
                readings.put(
                        KafkaClients.toTopicPartition(start.source()), new Reading(assignment.table(), start, end));
                unread.add(start);
            }
        }
        consumer.assign(readings.keySet());
        unread.forEach(start -> KafkaClients.seek(consumer, start));
    }

    void drop(String table) {
        dropIf(reading -> reading.table.equals(table));
    }

    boolean isEmpty() {
        return readings.isEmpty();
    }

    Set<String> tablesOf(Set<TopicPartition> partitions) {
        return partitions.stream()
                .map(partition -> requireNonNull(readings.get(partition)).table)
                .collect(toSet());
    }

    /** Adds to {@code out} a message for each partition that has moved, and returns the bytes that were decompressed. */
    long poll(Duration timeout, List<ReadEvent> out) {
        ConsumerRecords<ByteBuffer, ByteBuffer> polled = consumer.poll(timeout);
        Map<TopicPartition, Long> truncated = new HashMap<>();
        readings.forEach((partition, reading) -> {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = polled.records(partition);
            if (!records.isEmpty() && records.get(0).offset() < reading.next) {
                // This offset was passed before with no record in it, so the log has been truncated.
                truncated.put(partition, reading.next);
                return;
            }
            long last = records.isEmpty() ? -1 : records.get(records.size() - 1).offset();
            long next = Math.max(last + 1, position(partition));
            if (next > reading.end) {
                next = reading.end;
                records = records.stream()
                        .filter(record -> record.offset() < reading.end)
                        .toList();
            }
            if (next > reading.next) {
                reading.next = next;
                out.add(new ReadEvent.Records(reading.table, reading.source, records, next));
            }
        });
        dropIf(Reading::isDone);
        if (!truncated.isEmpty()) {
            throw new OffsetOutOfRangeException(truncated);
        }
        return polledBytes.getAsLong();
    }

    long lag() {
        return readings.keySet().stream()
                .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
                .sum();
    }

    @Override
    public void close() {
        consumer.close(Duration.ZERO);
    }

    /** The consumer's position also moves past transaction markers and aborted records, which it never shows. */
    private long position(TopicPartition partition) {
        try {
            return consumer.position(partition, Duration.ZERO);
        } catch (TimeoutException beingValidated) {
            return 0;
        }
    }

    private void dropIf(Predicate<Reading> unwanted) {
        if (readings.values().removeIf(unwanted)) {
            consumer.assign(readings.keySet());
        }
    }
}
