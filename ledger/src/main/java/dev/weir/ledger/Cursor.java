package dev.weir.ledger;

import dev.weir.model.KafkaPartition;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a Kafka partition is committed.
 *
 * @param progress its greatest committed event time, capped as {@link Range} says; null before its first row
 * @param quietSince when a row of it was last committed, or else when it first appeared in the ledger
 */
public record Cursor(Position position, @Nullable Instant progress, Instant quietSince) {
    /** Moves a Kafka partition's cursor past a range that is committed at this time, adding the cursor if it is new. */
    public static void advance(Map<KafkaPartition, Cursor> cursors, Range range, Instant time) {
        cursors.put(
                range.source(),
                cursors.getOrDefault(range.source(), before(range, time)).after(range, time));
    }

    private Cursor after(Range range, Instant time) {
        if (range.from() != position.offset() || !range.topicId().equals(position.topicId())) {
            throw new IllegalStateException(range + " does not begin at " + position);
        }
        return new Cursor(
                new Position(
                        range.topic(),
                        range.topicId(),
                        range.partition(),
                        range.to(),
                        range.lastRecord() == null ? position.lastRecord() : range.lastRecord()),
                Range.later(progress, range.progress()),
                range.counts().rows() > 0 || range.progress() != null ? time : quietSince);
    }

    /** A new cursor at the start of a range, for a Kafka partition that has none yet. */
    public static Cursor before(Range range, Instant time) {
        return new Cursor(new Position(range.topic(), range.topicId(), range.partition(), range.from()), null, time);
    }
}
