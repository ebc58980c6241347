package dev.weir.formats.scalar;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Converts between seconds since 1970 and the same count on a zone's wall clock. It caches the interval in which the
 * last offset holds, so the usual call is two comparisons and a sum. An instance serves one thread.
 */
public final class WallClock {
    /** No change of offset is larger, so a wall-clock time this far inside the cached interval is unambiguous. */
    private static final long MARGIN = 2 * 86_400;

    private static final long FOR_EVER = Long.MAX_VALUE / 2;

    private final ZoneId zone;
    private long from;
    private long to;
    private int offset;

    public WallClock(ZoneId zone) {
        this.zone = zone;
    }

    public long toWall(long epochSecond) {
        if (epochSecond < from || epochSecond >= to) {
            moveTo(epochSecond);
        }
        return epochSecond + offset;
    }

    /** A time that the clocks repeat is its first pass; one that they skip moves forward by the length of the gap. */
    public long toEpoch(long wallSecond) {
        long guess = wallSecond - offset;
        if (guess >= from + MARGIN && guess < to - MARGIN) {
            return guess;
        }
        long epochSecond = LocalDateTime.ofEpochSecond(wallSecond, 0, ZoneOffset.UTC)
                .atZone(zone)
                .toEpochSecond();
        if (epochSecond < from || epochSecond >= to) {
            moveTo(epochSecond);
        }
        return epochSecond;
    }

    private void moveTo(long epochSecond) {
        ZoneRules rules = zone.getRules();
        Instant instant = Instant.ofEpochSecond(epochSecond);
        ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition next = rules.nextTransition(instant);
        from = previous == null ? -FOR_EVER : previous.toEpochSecond();
        to = next == null ? FOR_EVER : next.toEpochSecond();
        offset = rules.getOffset(instant).getTotalSeconds();
    }
}
