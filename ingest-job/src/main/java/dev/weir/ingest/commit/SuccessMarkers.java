package dev.weir.ingest.commit;

import static java.util.stream.Collectors.toSet;

import dev.weir.catalog.ledger.DataFile;
import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.RecountedPartition;
import dev.weir.catalog.ledger.Seal;
import dev.weir.catalog.ledger.SuccessMarker;
import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.ledger.Tally;
import dev.weir.catalog.table.Marker;
import dev.weir.catalog.table.OpenTable;
import dev.weir.catalog.table.PartitionAudit;
import dev.weir.model.Location;
import dev.weir.model.Notices;
import dev.weir.model.partition.Partitioning;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Json;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The {@code _SUCCESS} files that some commits call for, written as the table's state stands when they are made. */
final class SuccessMarkers {
    private final Destination destination;
    private final Ledger ledger;
    private final TableState state;
    private final Partitioning partitioning;
    private final Set<LocalDateTime> periods = new TreeSet<>();
    private final Set<String> partitions = new TreeSet<>();
    private final Set<String> unregistered = new TreeSet<>();

    private final Set<String> withdrawn = new TreeSet<>();

    SuccessMarkers(Destination destination, Ledger ledger) {
        this.destination = destination;
        this.ledger = ledger;
        this.state = ledger.state();
        this.partitioning = destination.spec().partitioning();
    }

    /** Adds what a commit sealed. */
    void include(Entry.Commit commit) {
        for (Seal seal : commit.seals()) {
            Set<String> sealed = state.partitionsOf(seal.period());
            periods.add(seal.period());
            partitions.addAll(sealed);
            if (sealed.isEmpty() && partitioning.isByTimeAlone()) {
                unregistered.add(partitioning.partition(seal.period(), List.of()));
            } else if (destination.spec().commit().register() == TableSpec.Register.ON_SEAL) {
                unregistered.addAll(sealed);
            }
        }
    }

    void include(Entry.Insert insert) {
        partitions.addAll(insert.seals().keySet());
        unregistered.addAll(insert.seals().keySet());
    }

    /** Adds what late rows revised. */
    void includeLate(List<DataFile> files) {
        for (DataFile file : files) {
            includeIfSealed(file.partition());
        }
    }

    /** Adds the sealed partitions whose rows were restated, and the markers that Weir no longer vouches for. */
    void include(Entry.Accept accept) {
        withdrawn.addAll(accept.unmarked());
        for (RecountedPartition restated : accept.partitions()) {
            includeIfSealed(restated.partition());
        }
    }

    /** Adds the sealed partitions to which lost entries had brought rows. */
    void include(Entry.Recover recover) {
        recover.partitions().forEach(restated -> includeIfSealed(restated.partition()));
    }

    private void includeIfSealed(String partition) {
        Tally tally = state.partitions().get(partition);
        if (tally != null && tally.isSealed()) {
            Optional.ofNullable(tally.period()).ifPresent(periods::add);
            partitions.add(partition);
        }
    }

    /**
     * Goes from the inside out, so that whoever sees a marker finds all that it stands for: the metastore, then the
     * partitions, then their period.
     */
    void make() throws IOException {
        destination
                .metastore()
                .ifPresent(metastore ->
                        Registration.add(metastore, destination.table().definition(), unregistered));
        for (String directory : withdrawn) {
            Location place = destination.table().location().resolve(directory);
            if (state.outside().unmarked().contains(directory)
                    && SuccessMarker.read(destination.storage(), place).isPresent()) {
                destination.storage().delete(place.resolve(TableDirectory.SUCCESS));
            }
        }
        for (Marker marker : Marker.of(partitioning, state, partitions, periods)) {
            if (marker.isDue(state)) {
                mark(marker);
            }
        }
    }

    /** Writes a marker if the rows that it counts are there, and else takes the old one away. */
    private void mark(Marker marker) throws IOException {
        OpenTable table = destination.open();
        Optional<String> damaged = new PartitionAudit(table, ledger).firstWithLostFiles(suspects(marker));
        if (damaged.isEmpty()) {
            table.storage().put(marker.file(table), Json.write(SuccessMarker.of(marker.tally())));
        } else if (ledger.read(state.head() + 1).isEmpty()) {
            // After a newer entry the files differ anyway, and the markers are made again.
            table.storage().delete(marker.file(table));
            Notices.warn(marker.file(table) + " is withheld, as files that Weir committed to "
                    + table.table().location().resolve(damaged.get())
                    + " are gone. Restore them or, if that is meant, run `weir accept` with --table "
                    + table.spec().name() + ".");
        }
    }

    /**
     * The partitions to list before a marker is written. A period may have hundreds, and late rows in every commit. So
     * while its marker stands, one that has not changed is listed only if its directory is gone.
     */
    private Collection<String> suspects(Marker marker) throws IOException {
        if (partitions.containsAll(marker.partitions())
                || marker.read(destination.open()).isEmpty()) {
            return marker.partitions();
        }
        Location root = destination.table().location();
        Set<Location> present = new HashSet<>();
        for (Location parent : marker.partitions().stream()
                .map(partition -> root.resolve(partition).parent())
                .collect(toSet())) {
            destination.storage().list(parent).forEach(item -> present.add(item.location()));
        }
        return marker.partitions().stream()
                .filter(partition -> partitions.contains(partition) || !present.contains(root.resolve(partition)))
                .toList();
    }
}
