package dev.weir.ingest;

import static java.util.stream.Collectors.toMap;

import dev.weir.ingest.kafka.Topics;
import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Kafka's metadata for any number of topics, each of whose partitions holds the offsets from 0 up to {@link #END}. */
public final class FakeTopics implements Topics {
    public static final long END = 100;

    private final Map<String, Topic> topics = new ConcurrentHashMap<>();
    private final List<Map<KafkaPartition, Long>> reports = new CopyOnWriteArrayList<>();
    private volatile boolean isDown;

    /** Creates a topic, or changes its number of partitions. Its id is its name. */
    public void put(String name, int partitions) {
        topics.put(name, new Topic(name, name, partitions));
    }

    /** Deletes a topic and creates another of the same name. */
    public void replace(String name) {
        topics.compute(name, (key, old) -> new Topic(name, old.id() + "'", old.partitionCount()));
    }

    public void stop() {
        isDown = true;
    }

    public void start() {
        isDown = false;
    }

    /** The offsets that have been reported for lag monitors, oldest first. */
    public List<Map<KafkaPartition, Long>> reports() {
        return reports;
    }

    @Override
    public Set<String> names() {
        if (isDown) {
            throw WeirException.unavailable("Kafka is down.", null);
        }
        return Set.copyOf(topics.keySet());
    }

    @Override
    public Map<String, Topic> describe(Collection<String> names) {
        return names().stream().filter(names::contains).collect(toMap(name -> name, topics::get));
    }

    @Override
    public Map<KafkaPartition, Long> offsets(Collection<KafkaPartition> partitions, Mark mark) {
        return partitions.stream().collect(toMap(source -> source, source -> mark == Mark.EARLIEST ? 0 : END));
    }

    @Override
    public Map<KafkaPartition, Long> truncations(Collection<Position> positions) {
        return Map.of();
    }

    @Override
    public void report(String group, Map<KafkaPartition, Long> offsets) {
        reports.add(offsets);
    }

    @Override
    public Map<KafkaPartition, Long> offsetsAt(Collection<KafkaPartition> partitions, Instant time) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<KafkaPartition, Long> groupOffsets(String group) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, String> settings(String topic) {
        throw new UnsupportedOperationException();
    }
}
