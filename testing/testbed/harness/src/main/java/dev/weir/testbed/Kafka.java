package dev.weir.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** What producers and operators do to a broker. */
public final class Kafka implements AutoCloseable {
    private final Map<String, Object> properties = new HashMap<>();
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;

    public Kafka(String address, Map<String, String> settings) {
        properties.putAll(settings);
        properties.put("bootstrap.servers", address);
        admin = Admin.create(properties);
        producer = producer(Map.of("metadata.max.age.ms", "200"));
    }

    public String address() {
        return String.valueOf(properties.get("bootstrap.servers"));
    }

    public KafkaProducer<byte[], byte[]> producer(Map<String, String> settings) {
        Map<String, Object> all = new HashMap<>(properties);
        all.putAll(settings);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public void create(String topic, int partitions) {
        done(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all());
    }

    public void grow(String topic, int partitions) {
        done(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all());
    }

    public void delete(String topic) {
        done(admin.deleteTopics(List.of(topic)).all());
    }

    /** Does what retention would. */
    public void deleteBefore(String topic, int partition, long offset) {
        done(admin.deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    public Map<TopicPartition, OffsetAndMetadata> groupOffsets(String group) {
        return done(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    }

    /** Returns when Kafka has them all. A null is a tombstone. */
    public void send(String topic, int partition, List<@Nullable String> values) {
        send(values.stream().map(value -> record(topic, partition, value)).toList());
    }

    public void send(List<ProducerRecord<byte[], byte[]>> records) {
        for (Future<?> sent : records.stream().map(producer::send).toList()) {
            try {
                sent.get();
            } catch (InterruptedException | ExecutionException failure) {
                throw new IllegalStateException(failure);
            }
        }
    }

    public static ProducerRecord<byte[], byte[]> record(String topic, int partition, @Nullable String value) {
        return new ProducerRecord<>(topic, partition, null, value == null ? null : value.getBytes(UTF_8));
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }

    private static <T> T done(KafkaFuture<T> answer) {
        return answer.toCompletionStage().toCompletableFuture().join();
    }
}
