package dev.weir.cli.sandbox;

import static java.util.Objects.requireNonNull;

import dev.weir.ingest.kafka.KafkaClients;
import dev.weir.model.WeirException;
import dev.weir.model.Words;
import dev.weir.model.pipeline.KafkaSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/** Sends records to one topic, which it creates if need be. */
public final class TopicWriter implements AutoCloseable {
    private final KafkaSettings kafka;
    private final String topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final LongAdder sent = new LongAdder();
    private final AtomicReference<@Nullable String> refusal = new AtomicReference<>();

    public TopicWriter(KafkaSettings kafka, String topic, int partitions) {
        this.kafka = kafka;
        this.topic = topic;
        create(partitions);
        this.producer = KafkaClients.producer(kafka);
    }

    /** @param origin of the record, for a message */
    public void send(byte[] value, String origin) {
        send(new ProducerRecord<>(topic, value), origin);
    }

    public void send(int partition, byte[] value) {
        send(new ProducerRecord<>(topic, partition, null, value), "a record");
    }

    /** Waits until Kafka has every record, and returns how many that is. */
    public long flush() {
        producer.flush();
        if (refusal.get() != null) {
            throw WeirException.unavailable(
                    refusal.get() + " It took " + Words.count(sent.sum(), "other record") + ".", null);
        }
        return sent.sum();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the callback has the outcome
    private void send(ProducerRecord<byte[], byte[]> record, String origin) {
        producer.send(record, (where, failure) -> {
            if (failure == null) {
                sent.increment();
            } else {
                refusal.compareAndSet(
                        null, kafka + " did not take " + origin + ": " + WeirException.rootMessage(failure));
            }
        });
        if (refusal.get() != null) {
            flush();
        }
    }

    private void create(int partitions) {
        try (Admin admin = KafkaClients.admin(kafka)) {
            admin.createTopics(List.of(new NewTopic(topic, Optional.of(partitions), Optional.empty())))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException failure) {
            if (!(failure.getCause() instanceof TopicExistsException)) {
                throw KafkaClients.explain(kafka, requireNonNull(failure.getCause()));
            }
        }
    }
}
