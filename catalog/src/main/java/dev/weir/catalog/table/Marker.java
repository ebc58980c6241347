package dev.weir.catalog.table;

import static java.util.Objects.requireNonNull;

import dev.weir.catalog.ledger.SuccessMarker;
import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.ledger.Tally;
import dev.weir.model.Location;
import dev.weir.model.partition.Partitioning;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The {@code _SUCCESS} of one directory, as the ledger has it.
 *
 * @param partitions those whose rows it counts
 */
public record Marker(String directory, Tally tally, Set<String> partitions) {
    /** The markers of the partitions, and then of the periods, whose tallies are wanted. */
    public static List<Marker> allOf(Partitioning partitioning, TableState state, Predicate<Tally> isWanted) {
        return of(partitioning, state, keys(state.partitions(), isWanted), keys(state.periods(), isWanted));
    }

    /** The markers of some partitions, and then of some periods. Where a period is one partition, they are the same. */
    public static List<Marker> of(
            Partitioning partitioning,
            TableState state,
            Collection<String> partitions,
            Collection<LocalDateTime> periods) {
        List<Marker> markers = new ArrayList<>();
        if (!partitioning.isByTimeAlone()) {
            partitions.forEach(partition -> markers.add(
                    new Marker(partition, requireNonNull(state.partitions().get(partition)), Set.of(partition))));
        }
        periods.forEach(period -> partitioning
                .directory(period)
                .ifPresent(directory -> markers.add(new Marker(
                        directory, requireNonNull(state.periods().get(period)), state.partitionsOf(period)))));
        return markers;
    }

    /** The marker of the same directory, by a later state. */
    public Marker asOf(TableState state) {
        LocalDateTime period = tally.period();
        Tally now = period == null || state.partitions().containsKey(directory)
                ? state.partitions().get(directory)
                : state.periods().get(period);
        return new Marker(directory, requireNonNull(now), partitions);
    }

    /** Whether there should be one: the directory is sealed, and no operator has said that it needs none. */
    public boolean isDue(TableState state) {
        return tally.isSealed() && !state.outside().unmarked().contains(directory);
    }

    public Location file(OpenTable table) {
        return place(table).resolve(TableDirectory.SUCCESS);
    }

    /** What is on storage. Nothing if there is no marker, or it is another writer's. */
    public Optional<SuccessMarker> read(OpenTable table) throws IOException {
        return SuccessMarker.read(table.storage(), place(table));
    }

    /** Whether storage has it as the ledger does. */
    public boolean isWritten(OpenTable table) throws IOException {
        return read(table).equals(Optional.of(tally).filter(Tally::isSealed).map(SuccessMarker::of));
    }

    private Location place(OpenTable table) {
        return table.table().location().resolve(directory);
    }

    private static <K> List<K> keys(Map<K, Tally> tallies, Predicate<Tally> isWanted) {
        return tallies.entrySet().stream()
                .filter(tally -> isWanted.test(tally.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
