package dev.weir.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import dev.weir.model.Words;
import dev.weir.model.partition.Periods;
import dev.weir.operations.status.PartitionStatus;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Two weeks of a table, by day and hour. A cell stands for all partitions in it, and shows the one that most needs a look.
 *
 * @param day the last one shown
 * @param earlier and {@code later} are the days to which the links lead, if there is anything there
 */
record Grid(
        LocalDate day,
        List<String> hours,
        List<Row> days,
        Bars rowsOverTime,
        @Nullable LocalDate earlier,
        @Nullable LocalDate later) {
    private static final int DAYS = 14;
    private static final int HOURS = 24;

    record Row(LocalDate date, List<Cell> cells) {}

    /** @param mark a letter, so that colour is not the only sign */
    record Cell(String state, String mark, String title, int span) {}

    private record Sum(PartitionStatus.State state, long rows) {
        Sum plus(Sum other) {
            return new Sum(Collections.min(List.of(state, other.state)), rows + other.rows);
        }
    }

    /** Nothing before the table's first period. */
    static Optional<Grid> of(Periods periods, WatchedTable.Snapshot snapshot, @Nullable LocalDate wanted) {
        NavigableMap<LocalDateTime, Sum> sums = new TreeMap<>();
        snapshot.partitions()
                .forEach(partition -> sums.merge(
                        requireNonNull(partition.period()).truncatedTo(ChronoUnit.HOURS),
                        new Sum(partition.state(), partition.rows()),
                        Sum::plus));
        snapshot.sealedEmpty()
                .forEach(period -> sums.putIfAbsent(
                        period.truncatedTo(ChronoUnit.HOURS), new Sum(PartitionStatus.State.SEALED, 0)));
        NavigableSet<LocalDate> all =
                sums.keySet().stream().map(LocalDateTime::toLocalDate).collect(toCollection(TreeSet::new));
        if (all.isEmpty()) {
            return Optional.empty();
        }
        LocalDate last = wanted == null ? all.last() : requireNonNullElse(all.floor(wanted), all.first());
        List<LocalDate> shown =
                all.headSet(last, true).descendingSet().stream().limit(DAYS).toList();
        LocalDate first = shown.get(shown.size() - 1);
        int span = periods.unit().isDateBased() ? HOURS : 1;
        Map<String, Long> rows = new LinkedHashMap<>();
        sums.subMap(first.atStartOfDay(), last.plusDays(1).atStartOfDay())
                .forEach((time, sum) -> rows.put(label(time, span), sum.rows()));
        return Optional.of(new Grid(
                last,
                span == 1
                        ? IntStream.range(0, HOURS)
                                .mapToObj(hour -> hour % 3 == 0 ? String.valueOf(hour) : "")
                                .toList()
                        : List.of(),
                shown.stream()
                        .map(date -> new Row(
                                date,
                                IntStream.range(0, HOURS / span)
                                        .mapToObj(hour -> cell(date.atTime(hour, 0), sums, span))
                                        .toList()))
                        .toList(),
                Bars.of(rows),
                all.lower(first),
                all.tailSet(last, false).stream()
                        .limit(DAYS)
                        .reduce((one, next) -> next)
                        .orElse(null)));
    }

    private static Cell cell(LocalDateTime time, Map<LocalDateTime, Sum> sums, int span) {
        Sum sum = sums.get(time);
        return sum == null
                ? new Cell("none", "", label(time, span), span)
                : new Cell(
                        sum.state().toString(),
                        sum.state().name().substring(0, 1),
                        label(time, span) + ": " + sum.state() + ", " + Words.count(sum.rows(), "row"),
                        span);
    }

    private static String label(LocalDateTime time, int span) {
        return time.toLocalDate() + (span == 1 ? " " + time.toLocalTime() : "");
    }
}
