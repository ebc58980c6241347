package dev.weir.model.partition;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.weir.model.schema.Column;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's partition keys in order, and the periods that its time keys make. */
public final class Partitioning {
    private static final List<ChronoUnit> COARSE_TO_FINE =
            List.of(ChronoUnit.YEARS, ChronoUnit.MONTHS, ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES);
    private static final List<String> SPELLINGS = List.of("year (yyyy)", "month (MM)", "day (dd)", "hour (HH)");

    private final List<PartitionKey> keys;
    private final List<PartitionKey.OfTime> timeKeys;
    private final @Nullable Periods periods;

    /**
     * @param every the length of a period, where the finest pattern is minutes
     * @throws IllegalArgumentException with a message for the user
     */
    public Partitioning(List<PartitionKey> keys, ZoneId zone, @Nullable Duration every) {
        this.keys = List.copyOf(keys);
        this.timeKeys = keysOf(PartitionKey.OfTime.class);
        if (timeKeys.stream().map(PartitionKey.OfTime::from).distinct().count() > 1) {
            throw new IllegalArgumentException("a table has one event time, so every pattern needs the same `from`");
        }
        this.periods = timeKeys.isEmpty() ? null : periods(timeKeys, zone, every);
    }

    private Partitioning(List<PartitionKey> keys, @Nullable Periods periods) {
        this.keys = keys;
        this.timeKeys = keysOf(PartitionKey.OfTime.class);
        this.periods = periods;
    }

    /** This partitioning with its keys spelled as among the given names, and any other in lower case. */
    public Partitioning spelled(List<String> names) {
        return new Partitioning(keys.stream().map(key -> spelled(key, names)).toList(), periods);
    }

    public boolean hasCapitals() {
        return keys.stream().anyMatch(key -> !key.pathName().equals(key.column().name()));
    }

    public List<PartitionKey> keys() {
        return keys;
    }

    public List<Column> columns() {
        return keys.stream().map(PartitionKey::column).toList();
    }

    public List<String> pathNames() {
        return keys.stream().map(PartitionKey::pathName).toList();
    }

    /** The columns of the record that are in the path. */
    public List<Column> movedColumns() {
        return keysOf(PartitionKey.OfColumn.class).stream()
                .map(PartitionKey::column)
                .toList();
    }

    /** Nothing for a table without time keys, which has no event time and is never sealed. */
    public Optional<Periods> periods() {
        return Optional.ofNullable(periods);
    }

    /** Nothing where the event time is the Kafka record's, or there is none. */
    public Optional<String> eventTimeColumn() {
        return timeKeys.stream().findFirst().map(PartitionKey.OfTime::from);
    }

    /**
     * The partition of a row.
     *
     * @param period null only where there are no time keys
     * @param values those of {@link #movedColumns}, with the empty string for null
     */
    public String partition(@Nullable LocalDateTime period, List<String> values) {
        return path(keys, period, values);
    }

    /** The one directory that holds a whole period. There is none where a column comes before a time key. */
    public Optional<String> directory(LocalDateTime period) {
        List<PartitionKey> leading = keys.subList(0, timeKeys.size());
        return leading.equals(timeKeys) ? Optional.of(path(leading, period, List.of())) : Optional.empty();
    }

    /** The time keys of a period, as the path spells them. */
    public String nameOf(LocalDateTime period) {
        return path(List.copyOf(timeKeys), period, List.of());
    }

    /** The period that a name stands for. Levels of other keys are passed over, so a partition's name will do. */
    public Optional<LocalDateTime> periodNamed(String name) {
        Map<String, String> values = new HashMap<>();
        Stream.of(name.split("/(?=\\w+=|$)"))
                .forEach(level ->
                        values.put(level.split("=", 2)[0].toLowerCase(Locale.ROOT), PartitionNames.value(level)));
        Map<ChronoUnit, Integer> fields = new EnumMap<>(ChronoUnit.class);
        try {
            timeKeys.forEach(key -> fields.putAll(key.pattern().parse(values.getOrDefault(key.name(), ""))));
            LocalDateTime time = LocalDateTime.of(
                    fields.getOrDefault(ChronoUnit.YEARS, 0),
                    fields.getOrDefault(ChronoUnit.MONTHS, 1),
                    fields.getOrDefault(ChronoUnit.DAYS, 1),
                    fields.getOrDefault(ChronoUnit.HOURS, 0),
                    fields.getOrDefault(ChronoUnit.MINUTES, 0));
            return periods().map(cut -> cut.containing(time)).filter(time::equals);
        } catch (DateTimeException notATime) {
            return Optional.empty();
        }
    }

    /** Whether a period is exactly one partition. */
    public boolean isByTimeAlone() {
        return !keys.isEmpty() && keys.size() == timeKeys.size();
    }

    private static PartitionKey spelled(PartitionKey key, List<String> names) {
        String lowerCase = key.column().name();
        String name =
                names.stream().filter(lowerCase::equalsIgnoreCase).findFirst().orElse(lowerCase);
        return key instanceof PartitionKey.OfTime time
                ? new PartitionKey.OfTime(time.column(), name, time.from(), time.pattern())
                : new PartitionKey.OfColumn(key.column(), name);
    }

    private static String path(List<PartitionKey> keys, @Nullable LocalDateTime period, List<String> values) {
        Iterator<String> remaining = values.iterator();
        StringJoiner path = new StringJoiner("/");
        for (PartitionKey key : keys) {
            String value = key instanceof PartitionKey.OfTime time
                    ? time.pattern().format(requireNonNull(period))
                    : remaining.next();
            path.add(PartitionNames.level(key.pathName(), value));
        }
        return path.toString();
    }

    private <K extends PartitionKey> List<K> keysOf(Class<K> kind) {
        return keys.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private static Periods periods(List<PartitionKey.OfTime> timeKeys, ZoneId zone, @Nullable Duration every) {
        Set<ChronoUnit> units =
                timeKeys.stream().flatMap(key -> key.pattern().units().stream()).collect(toSet());
        for (int i = 0; i < units.size(); i++) {
            if (!units.contains(COARSE_TO_FINE.get(i))) {
                throw new IllegalArgumentException("the patterns leave out the " + SPELLINGS.get(i)
                        + ", so a partition would keep getting rows and never be complete");
            }
        }
        ChronoUnit finest = COARSE_TO_FINE.get(units.size() - 1);
        if (every == null) {
            return new Periods(finest, 1, zone);
        }
        long minutes = every.toMinutes();
        if (finest != ChronoUnit.MINUTES
                || !every.equals(Duration.ofMinutes(minutes))
                || minutes < 1
                || minutes > 30
                || 60 % minutes != 0) {
            throw new IllegalArgumentException(
                    "`every` goes with a pattern that has minutes (mm), and divides an hour, such as 5m, 15m or 30m");
        }
        return new Periods(finest, (int) minutes, zone);
    }
}
