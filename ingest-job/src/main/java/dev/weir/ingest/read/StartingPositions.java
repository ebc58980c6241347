package dev.weir.ingest.read;

import static java.util.Objects.requireNonNull;

import dev.weir.ingest.kafka.Gaps;
import dev.weir.ingest.kafka.Topics;
import dev.weir.ledger.Entry;
import dev.weir.ledger.LastRecord;
import dev.weir.ledger.Position;
import dev.weir.ledger.TableState;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Start;
import dev.weir.model.pipeline.TableSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the offsets from which an epoch reads, and checks that Kafka still has them. */
final class StartingPositions {
    private final TableSpec table;
    private final TableState state;
    private final Topics kafka;
    private final Map<String, Topics.Topic> topics;

    StartingPositions(TableSpec table, TableState state, Topics kafka) {
        this.table = table;
        this.state = state;
        this.kafka = kafka;
        this.topics = kafka.describe(table.topics());
    }

    Map<String, Topics.Topic> topics() {
        return topics;
    }

    /** A position in every Kafka partition of the table's topics. */
    List<Position> all() {
        Gaps.obstacle(table, state, kafka).ifPresent(obstacle -> {
            throw WeirException.data(obstacle);
        });
        Map<KafkaPartition, Long> unread = forNewTopics();
        List<KafkaPartition> partitions = Topics.partitionsOf(topics.values());
        Map<KafkaPartition, Long> earliest = kafka.offsets(partitions, Topics.Mark.EARLIEST);
        return partitions.stream()
                .map(partition -> Optional.ofNullable(state.cursors().get(partition))
                        .map(cursor -> resume(cursor.position(), earliest.getOrDefault(partition, 0L)))
                        .orElseGet(() -> position(partition, unread.getOrDefault(partition, 0L))))
                .toList();
    }

    /** The {@code start} to record: the pipeline file's if it applies to a new topic now, else the one last recorded. */
    String startInEffect() {
        Optional<String> recorded = state.opening().map(Entry.Open::start);
        return recorded.isPresent()
                        && Gaps.knownIds(table, state)
                                .keySet()
                                .containsAll(table.topics().names())
                ? recorded.get()
                : describe(table.start());
    }

    /** A warning if the pipeline file's {@code start} has been edited, but no longer has any effect. */
    Optional<String> warning() {
        return table.start() == null || startInEffect().equals(describe(table.start()))
                ? Optional.empty()
                : Optional.of(
                        "The `start` of table " + table.name() + " has no effect. The table began at " + startInEffect()
                                + ", and goes on from its ledger. To read from another place, write a new table.");
    }

    private static String describe(@Nullable Start start) {
        if (start instanceof Start.At at) {
            return at.time().toString();
        }
        if (start instanceof Start.Group group) {
            return "the offsets of group " + group.id();
        }
        if (start instanceof Start.Offsets stated) {
            return "the offsets " + new TreeMap<>(stated.offsets());
        }
        return start == Start.Edge.LATEST ? "latest" : "earliest";
    }

    /**
     * A position keeps its recorded topic id, so that a topic replaced just now is noticed before any commit. If the
     * broker gave no ids then, it takes today's. An expired last record cannot show truncation, so it is dropped.
     */
    private Position resume(Position known, long earliest) {
        LastRecord last = known.lastRecord();
        Position position = last != null && last.offset() < earliest ? known.at(known.offset()) : known;
        return known.topicId().equals(Position.NO_TOPIC_ID)
                ? position.withTopicId(requireNonNull(topics.get(known.topic())).id())
                : position;
    }

    /** The offsets that {@code start} gives the topics that the ledger has never read. */
    Map<KafkaPartition, Long> forNewTopics() {
        Set<String> unread = new TreeSet<>(topics.keySet());
        unread.addAll(table.topics().names());
        unread.removeAll(Gaps.knownIds(table, state).keySet());
        Map<Start, List<KafkaPartition>> byStart = new HashMap<>();
        for (String name : unread) {
            Topics.Topic topic = topics.get(name);
            if (topic == null) {
                throw WeirException.usage("Topic " + name + " of table " + table.name()
                        + " does not exist. Create it, or correct `topics`.");
            }
            // A topic that has come to match the pattern since the first run is read from its beginning.
            boolean isDiscovered = state.head() > 0 && !table.topics().names().contains(name);
            byStart.computeIfAbsent(
                            isDiscovered || table.start() == null ? Start.Edge.EARLIEST : table.start(),
                            start -> new ArrayList<>())
                    .addAll(topic.partitions());
        }
        if (topics.isEmpty() && state.head() == 0) {
            throw WeirException.usage("No topic matches the `topic-pattern` of table " + table.name()
                    + ", which must match a whole name, as clicks-.* does.");
        }
        Map<KafkaPartition, Long> offsets = new HashMap<>();
        byStart.forEach((start, partitions) -> offsets.putAll(offsetsFor(partitions, start)));
        return offsets;
    }

    private Map<KafkaPartition, Long> offsetsFor(List<KafkaPartition> partitions, Start start) {
        if (start == Start.Edge.EARLIEST) {
            return kafka.offsets(partitions, Topics.Mark.EARLIEST);
        }
        Map<KafkaPartition, Long> offsets = new HashMap<>(kafka.offsets(partitions, Topics.Mark.LAST_STABLE));
        if (start instanceof Start.At at) {
            offsets.putAll(kafka.offsetsAt(partitions, at.time()));
        } else if (start instanceof Start.Group group) {
            replaceWithStated(offsets, kafka.groupOffsets(group.id()), "consumer group " + group.id());
        } else if (start instanceof Start.Offsets stated) {
            replaceWithStated(offsets, stated.offsets(), "`offsets`");
        }
        return offsets;
    }

    /** Replaces end offsets by stated ones. Only an empty partition may lack one. */
    private void replaceWithStated(Map<KafkaPartition, Long> ends, Map<KafkaPartition, Long> stated, String source) {
        Map<KafkaPartition, Long> earliest = kafka.offsets(ends.keySet(), Topics.Mark.EARLIEST);
        String refusal = "Table " + table.name() + " cannot start from " + source + ". ";
        ends.replaceAll((partition, end) -> {
            if (!stated.containsKey(partition) && !end.equals(earliest.get(partition))) {
                throw WeirException.usage(
                        refusal + "It has no offset for " + partition + ", which holds records. Correct `start`.");
            }
            return stated.getOrDefault(partition, end);
        });
        Gaps.describe(Gaps.outOfRange(
                        ends.entrySet().stream()
                                .map(end -> position(end.getKey(), end.getValue()))
                                .toList(),
                        kafka))
                .ifPresent(problem -> {
                    throw WeirException.usage(refusal + problem + " Correct `start`.");
                });
    }

    private Position position(KafkaPartition partition, long offset) {
        return new Position(
                partition.topic(), requireNonNull(topics.get(partition.topic())).id(), partition.partition(), offset);
    }
}
