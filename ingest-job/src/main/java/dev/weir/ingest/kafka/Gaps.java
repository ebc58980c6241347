package dev.weir.ingest.kafka;

import dev.weir.ledger.Cursor;
import dev.weir.ledger.Gap;
import dev.weir.ledger.Position;
import dev.weir.ledger.TableState;
import dev.weir.model.KafkaPartition;
import dev.weir.model.pipeline.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds offsets that a table still needs but Kafka no longer has. Weir never skips them by itself. */
public final class Gaps {
    private Gaps() {}

    /** Why the table cannot be opened, if a topic is missing or has a gap. */
    public static Optional<String> obstacle(TableSpec table, TableState state, Topics kafka) {
        Map<String, Topics.Topic> topics = kafka.describe(table.topics());
        for (String topic : knownIds(table, state).keySet()) {
            if (!topics.containsKey(topic) && table.topics().names().contains(topic)) {
                return Optional.of(
                        "Topic " + topic
                                + " has been deleted, perhaps with unread records. Create it again, or take it out of `topics`.");
            }
        }
        return describe(find(table, state, kafka, topics))
                .map(gaps ->
                        gaps + " To go on from what Kafka holds, run `weir accept` with --table " + table.name() + ".");
    }

    /** Why the table is paused for its current run, by a gap or by a pause entry, if it is. */
    public static Optional<String> pause(TableSpec table, TableState state, Topics kafka) {
        return obstacle(table, state, kafka).or(state::pause);
    }

    /** The gaps in the topics that the ledger has read. A listed topic that is missing is left to {@link #obstacle}. */
    public static List<Gap> find(TableSpec table, TableState state, Topics kafka, Map<String, Topics.Topic> topics) {
        List<Gap> gaps = new ArrayList<>();
        List<Position> next = new ArrayList<>();
        knownIds(table, state).forEach((name, id) -> {
            Topics.Topic topic = topics.get(name);
            if (topic != null && Position.isSameTopic(topic.id(), id)) {
                // A partition added to a known topic began at 0. If that is gone already, it is a gap like any other.
                topic.partitions()
                        .forEach(partition ->
                                next.add(Optional.ofNullable(state.cursors().get(partition))
                                        .map(Cursor::position)
                                        .orElse(new Position(name, id, partition.partition(), 0))));
            } else if (topic != null) {
                String description = "Topic " + name + " has been replaced by another of the same name (its id was "
                        + id + " and is " + topic.id() + "), perhaps with unread records.";
                kafka.offsets(topic.partitions(), Topics.Mark.EARLIEST)
                        .forEach((partition, first) -> gaps.add(
                                new Gap(new Position(name, topic.id(), partition.partition(), first), description)));
            } else if (!table.topics().names().contains(name)) {
                gaps.add(new Gap(name, null, "Topic " + name + " has been deleted, perhaps with unread records."));
            }
        });
        Map<KafkaPartition, Long> truncations = kafka.truncations(next);
        for (Position position : next) {
            Long kept = truncations.get(position.source());
            if (kept != null) {
                gaps.add(new Gap(position.at(kept), describeTruncation(position, kept)));
            }
        }
        next.removeIf(position -> truncations.containsKey(position.source()));
        gaps.addAll(outOfRange(next, kafka));
        return gaps;
    }

    private static String describeTruncation(Position position, long kept) {
        return "Kafka has truncated the log of " + position.source()
                + (kept < position.offset()
                        ? ", and lost offsets " + kept + "-" + (position.offset() - 1)
                                + " after they were read. Their rows stay in the table, and what those offsets hold now is unread."
                        : " somewhere below offset " + kept
                                + ", and cannot say where. What it has written below that offset since cannot be told from what was read.");
    }

    /** A gap for each position that lies before or after what Kafka holds. */
    public static List<Gap> outOfRange(List<Position> positions, Topics kafka) {
        List<KafkaPartition> partitions =
                positions.stream().map(Position::source).toList();
        Map<KafkaPartition, Long> earliest = kafka.offsets(partitions, Topics.Mark.EARLIEST);
        Map<KafkaPartition, Long> ends = kafka.offsets(partitions, Topics.Mark.HIGH_WATERMARK);
        List<Gap> gaps = new ArrayList<>();
        for (Position position : positions) {
            long offset = position.offset();
            long first = earliest.getOrDefault(position.source(), offset);
            long end = ends.getOrDefault(position.source(), offset);
            if (offset < first) {
                gaps.add(new Gap(
                        position.at(first),
                        "Kafka has deleted offsets " + offset + "-" + (first - 1) + " of " + position.source()
                                + " before they were read."));
            } else if (offset > end) {
                gaps.add(new Gap(
                        position.at(end),
                        "Kafka does not have offsets " + end + "-" + (offset - 1) + " of " + position.source()
                                + ": its log ends before them."));
            }
        }
        return gaps;
    }

    public static Optional<String> describe(List<Gap> gaps) {
        return gaps.stream().map(Gap::description).distinct().reduce((first, second) -> first + " " + second);
    }

    /** The ids under which the ledger knows the table's topics. */
    public static Map<String, String> knownIds(TableSpec table, TableState state) {
        Map<String, String> ids = new TreeMap<>();
        state.cursors()
                .values()
                .forEach(cursor ->
                        ids.put(cursor.position().topic(), cursor.position().topicId()));
        ids.keySet().removeIf(topic -> !table.topics().includes(topic));
        return ids;
    }
}
