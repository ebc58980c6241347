package dev.weir.model.partition;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;

/** Cuts time into periods of {@code step} units on the wall clock of a zone. Only minutes have a step above one. */
public record Periods(ChronoUnit unit, int step, ZoneId zone) {
    public LocalDateTime containing(Instant time) {
        return containing(LocalDateTime.ofInstant(time, zone));
    }

    public LocalDateTime containing(LocalDateTime time) {
        return switch (unit) {
            case YEARS -> time.toLocalDate().withDayOfYear(1).atStartOfDay();
            case MONTHS -> time.toLocalDate().withDayOfMonth(1).atStartOfDay();
            case MINUTES -> time.truncatedTo(unit).withMinute(time.getMinute() / step * step);
            default -> time.truncatedTo(unit);
        };
    }

    public LocalDateTime after(LocalDateTime period) {
        return period.plus(step, unit);
    }

    public LocalDateTime before(LocalDateTime period) {
        return period.minus(step, unit);
    }

    /** The instant from which no row falls in the period. A period that the clocks repeat ends after its second pass. */
    public Instant end(LocalDateTime period) {
        LocalDateTime lastSecond = after(period).minusSeconds(1);
        ZoneOffsetTransition change = zone.getRules().getTransition(lastSecond);
        if (change != null && change.isGap()) {
            return change.getInstant();
        }
        return lastSecond.atZone(zone).withLaterOffsetAtOverlap().toInstant().plusSeconds(1);
    }

    /** False for a period that the clocks skip. */
    public boolean exists(LocalDateTime period) {
        ZoneOffsetTransition change = zone.getRules().getTransition(period);
        return change == null || change.isOverlap() || change.getDateTimeAfter().isBefore(after(period));
    }

    @Override
    public String toString() {
        return step + " " + unit.name().toLowerCase(Locale.ROOT);
    }
}
