package dev.weir.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a Kafka partition is committed.
 *
 * @param progress its greatest committed event time, capped as {@link Range} says; null before its first row
 * @param quietSince when a row of it was last committed, or else when the ledger first named it
 */
public record Cursor(Position position, @Nullable Instant progress, Instant quietSince) {
    /** This cursor once a range that begins at it is committed. */
    public Cursor after(Range range, Instant time) {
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

    /** The cursor of a Kafka partition that is first named by this range. */
    public static Cursor before(Range range, Instant time) {
        return new Cursor(new Position(range.topic(), range.topicId(), range.partition(), range.from()), null, time);
    }
}
