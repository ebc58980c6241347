package dev.weir.formats.scalar;

import dev.weir.formats.Rejection;
import dev.weir.model.pipeline.TimeSpelling.Count;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Infers the unit of each number in one TIMESTAMP column that has no {@code pattern}. An instance serves one thread.
 *
 * <p>A number is <i>recent</i> if it is a time in the years 2000 to 2099, which it can be in at most one unit, and is
 * read in that unit. Any other is <i>far off</i>: 63072000000 is 1972 in milliseconds and 3968 in seconds. It is read
 * only if all recent numbers before it had one unit.
 *
 * <p>Milliseconds of early 1970 look like recent seconds. So once a far-off number suggests a unit, no coarser one is
 * taken that the column has not already shown.
 */
public final class EpochUnits {
    private static final List<Count> COARSEST_FIRST = List.of(Count.values());
    private static final long YEAR_1 = startOf(1);
    private static final long YEAR_1900 = startOf(1900);
    private static final long YEAR_2000 = startOf(2000);
    private static final long YEAR_2100 = startOf(2100);
    private static final long YEAR_9999 = startOf(9999);
    private static final long SECONDS_PER_DAY = 86_400;

    private final Count coarsest;
    private final Set<Count> shown = EnumSet.noneOf(Count.class);
    private Count coarsestNew;

    /** The unit of the last recent number, and the range of recent numbers in it. The usual call needs no more. */
    private Count last;

    private long lastFrom;
    private long lastTo;

    /** @param coarsest the coarsest unit that the producer ever writes */
    public EpochUnits(Count coarsest) {
        this.coarsest = coarsest;
        this.coarsestNew = coarsest;
        this.last = coarsest;
    }

    /** The unit in which a number is a time in the years 2000 to 2099, if there is one. */
    public static Optional<Count> recentIn(long count) {
        for (Count unit : COARSEST_FIRST) {
            if (count >= YEAR_2000 * unit.perSecond() && count < YEAR_2100 * unit.perSecond()) {
                return Optional.of(unit);
            }
        }
        return Optional.empty();
    }

    /** Whether a number is a time in the years 1900 to 2099, or in 9999, which databases write for "never". */
    public static boolean isPlausible(long count, Count unit) {
        long second = Math.floorDiv(count, unit.perSecond());
        return (second >= YEAR_1900 && second < YEAR_2100)
                || (second >= YEAR_9999 && second < YEAR_9999 + 366 * SECONDS_PER_DAY);
    }

    /** The unit of the column's next number. */
    public Count unitOf(long count) throws Rejection {
        if ((count >= lastFrom && count < lastTo) || count == 0) { // zero is the same time in every unit
            return last;
        }
        Count recent =
                recentIn(count).filter(unit -> unit.compareTo(coarsest) >= 0).orElse(null);
        if (recent == null) {
            return unitOfFarOff(count);
        }
        if (recent.compareTo(coarsestNew) < 0 && !shown.contains(recent)) {
            throw unclear(count);
        }
        shown.add(recent);
        last = recent;
        lastFrom = YEAR_2000 * recent.perSecond();
        lastTo = YEAR_2100 * recent.perSecond();
        return recent;
    }

    private Count unitOfFarOff(long count) throws Rejection {
        boolean isClear = shown.size() == 1 && isPlausible(count, last);
        Count suggested = isClear
                ? last
                : COARSEST_FIRST.stream()
                        .filter(unit -> isPlausible(count, unit) || isZeroTime(count, unit))
                        .findFirst()
                        .orElse(coarsest);
        if (suggested.compareTo(coarsestNew) > 0) {
            coarsestNew = suggested;
        }
        if (!isClear) {
            throw unclear(count);
        }
        return last;
    }

    /** Go and .NET write the start of the year 1 for a time that is not set. */
    private static boolean isZeroTime(long count, Count unit) {
        return Math.abs(count / unit.perSecond() - YEAR_1) <= SECONDS_PER_DAY;
    }

    private static Rejection unclear(long count) {
        return Rejection.ofValue(
                "is a number whose unit cannot be told, so it needs a `pattern` of seconds, millis, micros or nanos",
                Long.toString(count));
    }

    private static long startOf(int year) {
        return LocalDate.of(year, 1, 1).atStartOfDay().toEpochSecond(ZoneOffset.UTC);
    }
}
