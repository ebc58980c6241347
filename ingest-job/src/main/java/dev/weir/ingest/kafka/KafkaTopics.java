package dev.weir.ingest.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.weir.ledger.LastRecord;
import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.KafkaSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** {@link Topics} through Kafka's admin client. */
public final class KafkaTopics implements Topics {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaTopics.class);

    private final KafkaSettings settings;
    private @Nullable Admin connected;

    /** Positions found untruncated, which holds until the leader changes. It saves checking idle partitions again. */
    private final Map<KafkaPartition, Checked> intact = new ConcurrentHashMap<>();

    private record Checked(Position position, int leaderEpoch) {}

    public KafkaTopics(KafkaSettings settings) {
        this.settings = settings;
    }

    @Override
    public Map<String, Topic> describe(Collection<String> names) {
        Map<String, Topic> topics = new TreeMap<>();
        if (names.isEmpty()) {
            return topics;
        }
        admin().describeTopics(Set.copyOf(names)).topicNameValues().forEach((name, answer) -> {
            try {
                TopicDescription topic = await(answer);
                topics.put(
                        name,
                        new Topic(
                                name,
                                topic.topicId().toString(),
                                topic.partitions().size()));
            } catch (WeirException failure) {
                if (!(failure.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw failure;
                }
            }
        });
        return topics;
    }

    @Override
    public Set<String> names() {
        return await(admin().listTopics().names());
    }

    @Override
    public Map<KafkaPartition, Long> offsets(Collection<KafkaPartition> partitions, Mark mark) {
        return list(
                partitions,
                mark == Mark.EARLIEST ? OffsetSpec.earliest() : OffsetSpec.latest(),
                mark == Mark.LAST_STABLE ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED);
    }

    @Override
    public Map<KafkaPartition, Long> truncations(Collection<Position> positions) {
        List<KafkaPartition> partitions = positions.stream()
                .filter(position -> position.lastRecord() != null)
                .map(Position::source)
                .toList();
        Map<KafkaPartition, ListOffsetsResultInfo> ends =
                ask(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        Map<KafkaPartition, Long> truncations = new HashMap<>();
        Map<KafkaPartition, Checked> doubtful = new HashMap<>();
        for (Position position : positions) {
            LastRecord last = position.lastRecord();
            ListOffsetsResultInfo end = ends.get(position.source());
            if (last == null || end == null) {
                continue;
            }
            // A log is truncated only when its leader changes.
            Checked now = new Checked(position, end.leaderEpoch().orElse(last.leaderEpoch()));
            if (now.leaderEpoch() < last.leaderEpoch()) {
                // The broker was restored from a backup, and does not know that leader epoch.
                truncations.put(position.source(), Math.min(position.offset(), end.offset()));
            } else if (now.leaderEpoch() > last.leaderEpoch() && !now.equals(intact.get(position.source()))) {
                doubtful.put(position.source(), now);
            }
        }
        offsets(doubtful.keySet(), Mark.EARLIEST)
                .forEach((partition, first) -> doubtful.computeIfPresent(
                        partition,
                        (same, checked) ->
                                requireNonNull(checked.position().lastRecord()).offset() < first ? null : checked));
        if (!doubtful.isEmpty()) {
            truncations.putAll(new TruncationCheck(settings)
                    .of(doubtful.values().stream().map(Checked::position).toList()));
            doubtful.keySet().removeAll(truncations.keySet());
            intact.putAll(doubtful);
        }
        return truncations;
    }

    @Override
    public Map<KafkaPartition, Long> offsetsAt(Collection<KafkaPartition> partitions, Instant time) {
        // Kafka gives negative times other meanings.
        return list(
                partitions, OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli())), IsolationLevel.READ_COMMITTED);
    }

    @Override
    public Map<KafkaPartition, Long> groupOffsets(String group) {
        Map<KafkaPartition, Long> offsets = new HashMap<>();
        await(admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, committed) -> {
                    if (committed != null) {
                        offsets.put(KafkaClients.toKafkaPartition(partition), committed.offset());
                    }
                });
        return offsets;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // the callback has the outcome
    public void report(String group, Map<KafkaPartition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
        offsets.forEach((partition, offset) ->
                committed.put(KafkaClients.toTopicPartition(partition), new OffsetAndMetadata(offset)));
        admin().alterConsumerGroupOffsets(group, committed).all().whenComplete((done, failure) -> {
            if (failure != null) {
                LOG.warn("Could not report offsets to consumer group {}: {}", group, failure.toString());
            }
        });
    }

    @Override
    public Map<String, String> settings(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(
                        await(admin().describeConfigs(List.of(resource)).all()).get(resource))
                .entries()
                .stream()
                .filter(entry -> entry.value() != null)
                .collect(toMap(ConfigEntry::name, ConfigEntry::value));
    }

    @Override
    public synchronized void close() {
        if (connected != null) {
            // Long enough for the last report; the first one to a new broker waits for its offsets topic.
            connected.close(Duration.ofSeconds(3));
        }
    }

    /** Made on first use, as tables that SQL writes need no Kafka. */
    private synchronized Admin admin() {
        if (connected == null) {
            connected = KafkaClients.admin(settings);
        }
        return connected;
    }

    private Map<KafkaPartition, Long> list(
            Collection<KafkaPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        return ask(partitions, spec, isolation).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, found -> found.getValue().offset()));
    }

    private Map<KafkaPartition, ListOffsetsResultInfo> ask(
            Collection<KafkaPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        if (partitions.isEmpty()) {
            return Map.of();
        }
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions.forEach(partition -> request.put(KafkaClients.toTopicPartition(partition), spec));
        Map<KafkaPartition, ListOffsetsResultInfo> offsets = new HashMap<>();
        await(admin().listOffsets(request, new ListOffsetsOptions(isolation)).all())
                .forEach((partition, found) -> {
                    if (found.offset() >= 0) {
                        offsets.put(KafkaClients.toKafkaPartition(partition), found);
                    }
                });
        return offsets;
    }

    private <T> T await(KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw WeirException.unavailable("Stopped waiting for " + settings + ".", interruption);
        } catch (ExecutionException failure) {
            throw KafkaClients.explain(settings, requireNonNull(failure.getCause()));
        }
    }
}
