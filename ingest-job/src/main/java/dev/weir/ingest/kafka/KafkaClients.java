package dev.weir.ingest.kafka;

import dev.weir.ledger.LastRecord;
import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.KafkaSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients. The pipeline's properties override Weir's tuning, but not what its guarantees depend on. */
public final class KafkaClients {
    private static final Map<String, String> IMPATIENT =
            Map.of("request.timeout.ms", "10000", "default.api.timeout.ms", "15000");

    private static final Map<String, String> CONSUMER_TUNING = Map.of(
            "max.poll.records", "2000",
            "receive.buffer.bytes", "-1"); // leaves it to the kernel, which grows it as needed

    private KafkaClients() {}

    public static Admin admin(KafkaSettings settings) {
        return create(settings, () -> Admin.create(properties(settings, IMPATIENT)));
    }

    /** A consumer that sees only committed records, belongs to no group, and never moves its own position. */
    public static BoundedConsumer consumer(KafkaSettings settings) {
        Map<String, Object> properties = properties(settings, CONSUMER_TUNING);
        properties.remove("group.id");
        properties.put("enable.auto.commit", "false");
        properties.put("auto.offset.reset", "none");
        properties.put("isolation.level", "read_committed");
        properties.put("allow.auto.create.topics", "false");
        return create(settings, () -> new BoundedConsumer(properties));
    }

    public static KafkaProducer<byte[], byte[]> producer(KafkaSettings settings) {
        Map<String, Object> properties = properties(
                settings,
                Map.of("linger.ms", "20", "batch.size", "131072", "compression.type", "lz4", "max.block.ms", "15000"));
        return create(
                settings, () -> new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /**
     * Moves a consumer to just after a position's last record, and has it make sure that the log still holds that record.
     * It then passes by itself any transaction markers and aborted records up to the position.
     */
    public static void seek(Consumer<?, ?> consumer, Position position) {
        LastRecord last = position.lastRecord();
        consumer.seek(
                toTopicPartition(position.source()),
                last == null
                        ? new OffsetAndMetadata(position.offset())
                        : new OffsetAndMetadata(last.offset() + 1, Optional.of(last.leaderEpoch()), ""));
    }

    /**
     * A warning for each mistake that Kafka's clients keep quiet about. They ignore a property that they do not know,
     * and with a misspelled SASL mechanism they only time out.
     */
    public static List<String> propertyWarnings(KafkaSettings settings) {
        if (settings.properties().isEmpty()) {
            return List.of();
        }
        Set<String> known = new TreeSet<>(ConsumerConfig.configNames());
        known.addAll(AdminClientConfig.configNames());
        List<String> warnings = new ArrayList<>(settings.propertiesOtherThan(known));
        String mechanism = settings.properties().get("sasl.mechanism");
        // RFC 4422 allows only these characters in a mechanism's name, a plug-in's too.
        if (mechanism != null && !mechanism.strip().matches("[A-Z0-9_-]+")) {
            warnings.add("sasl.mechanism under kafka.properties is \"" + mechanism + "\", with which Kafka's client"
                    + " cannot log in. Write it in ASCII capitals, such as PLAIN or SCRAM-SHA-512.");
        }
        return warnings;
    }

    public static TopicPartition toTopicPartition(KafkaPartition partition) {
        return new TopicPartition(partition.topic(), partition.partition());
    }

    public static KafkaPartition toKafkaPartition(TopicPartition partition) {
        return new KafkaPartition(partition.topic(), partition.partition());
    }

    /** A client's failure in the user's terms. */
    public static WeirException explain(KafkaSettings settings, Throwable failure) {
        if (failure instanceof TimeoutException) {
            return unreachable(settings, "no answer in time", failure);
        }
        return WeirException.unavailable(
                settings + " refused a request: " + WeirException.rootMessage(failure), failure);
    }

    private static <T> T create(KafkaSettings settings, Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (KafkaException failure) {
            String reason = WeirException.rootMessage(failure);
            if (reason.contains("No resolvable bootstrap urls")) {
                throw unreachable(settings, "no such host", failure);
            }
            // Its parser quotes the word at which it stopped, which may be the password.
            if (reason.contains("JAAS config")) {
                throw WeirException.usage(
                        "Kafka's client cannot read sasl.jaas.config. Write it as: <login module> required username=\"...\" password=\"...\"; with the quotes and the semicolon.");
            }
            boolean lacksClass = reason.contains("No LoginModule found") || reason.contains("could not be found");
            throw WeirException.usage("Kafka's client does not accept kafka.properties: " + reason
                    + (lacksClass ? ". Check that name, or add its jar with --jar." : ""));
        }
    }

    private static WeirException unreachable(KafkaSettings settings, String reason, Throwable cause) {
        return WeirException.unavailable(
                "Cannot reach " + settings + " (" + reason + "). Check that it is running, the"
                        + " address, and any TLS or SASL settings under kafka.properties.",
                cause);
    }

    private static Map<String, Object> properties(KafkaSettings settings, Map<String, String> defaults) {
        Map<String, Object> properties = new HashMap<>(defaults);
        properties.put("enable.metrics.push", "false");
        properties.putAll(settings.properties());
        properties.put("bootstrap.servers", settings.bootstrapServers());
        return properties;
    }
}
