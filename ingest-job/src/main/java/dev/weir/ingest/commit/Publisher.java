package dev.weir.ingest.commit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.weir.catalog.ledger.DataFile;
import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.LedgerHead;
import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Plans;
import dev.weir.catalog.table.LostEntries;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Does what an entry calls for: copies it to the {@link LedgerHead}, puts its files in place, tells the metastore, deletes the staged copies, and
 * announces seals. Any step may be done again, or by two processes at once. A file with no staged copy is published.
 */
final class Publisher {
    private final Destination destination;
    private final ManagedTable table;
    private final Storage storage;
    private final Ledger ledger;
    private final Plans plans;
    private long finished;

    Publisher(Destination destination, Ledger ledger) {
        this.destination = destination;
        this.table = destination.table();
        this.storage = destination.storage();
        this.ledger = ledger;
        this.plans = new Plans(storage, table.directory());
    }

    /** Finishes the ledger's last entry, which may read newer ones into it. */
    void finishHead() throws IOException {
        if (finished == ledger.state().head()) {
            return;
        }
        SuccessMarkers announcement = new SuccessMarkers(destination, ledger);
        do {
            new LostEntries(destination.open()).check(ledger);
            LedgerHead.write(storage, table.directory(), ledger);
            Entry head = ledger.head().orElseThrow();
            Map<String, Plan> mirrored = mirrored(head.files());
            // All are in place before any leaves staging, and only then can compaction merge it.
            List<DataFile> rows = place(head.files(), table.definition(), mirrored);
            List<DataFile> rejects = place(head.rejectFiles(), table.rejectsDefinition(), Map.of());
            register(rows, table.definition(), mirrored, this::isDueInMetastore);
            register(rejects, table.rejectsDefinition(), Map.of(), day -> true);
            storage.deleteAll(Stream.concat(rows.stream(), rejects.stream())
                    .map(this::staged)
                    .toList());
            withdraw(head.replayed());
            announcement.includeLate(head.files());
            if (head instanceof Entry.Commit commit) {
                announcement.include(commit);
            } else if (head instanceof Entry.Insert insert) {
                announcement.include(insert);
            } else if (head instanceof Entry.Accept accept) {
                announcement.include(accept);
            } else if (head instanceof Entry.Recover recover) {
                announcement.include(recover);
            }
            finished = ledger.state().head();
            announcement.make();
            // A writer that was paused while another went on has just put an old head, or an old _SUCCESS, over a newer
            // one.
        } while (ledger.catchUp());
    }

    private void withdraw(List<DataFile> rejects) throws IOException {
        if (!rejects.isEmpty()) {
            storage.deleteAll(rejects.stream()
                    .map(file ->
                            table.rejectsLocation().resolve(file.partition()).resolve(file.name()))
                    .toList());
            destination
                    .metastore()
                    .ifPresent(
                            metastore -> metastore.dropStatistics(table.name().rejects(), partitionsOf(rejects)));
        }
    }

    private boolean isDueInMetastore(String partition) {
        return table.spec().commit().register() != TableSpec.Register.ON_SEAL
                || requireNonNull(ledger.state().partitions().get(partition)).isSealed();
    }

    /** Read after the entry was written. A compactor that records a phase later than this waits for the entry. */
    private Map<String, Plan> mirrored(List<DataFile> files) throws IOException {
        return files.isEmpty() ? Map.of() : plans.mirrored(partitionsOf(files));
    }

    private void register(
            List<DataFile> placed, HiveTable target, Map<String, Plan> mirrored, Predicate<String> isDueInMetastore)
            throws IOException {
        Set<String> partitions = partitionsOf(placed);
        if (!partitions.isEmpty() && destination.metastore().isPresent()) {
            Metastore metastore = destination.metastore().get();
            Map<String, Location> registered = metastore.locations(target.name(), partitions);
            for (Map.Entry<String, Location> partition : registered.entrySet()) {
                checkVisible(target, partition.getKey(), partition.getValue());
            }
            Registration.add(
                    metastore,
                    target,
                    partitions.stream()
                            .filter(partition -> !registered.containsKey(partition))
                            .filter(isDueInMetastore)
                            .toList());
            // Altering writes the location back, which could undo a swap. An unpartitioned table is its own partition.
            if (!mirrored.containsKey("")) {
                partitions.removeAll(mirrored.keySet());
                metastore.dropStatistics(target.name(), partitions);
            }
        }
    }

    /** Returns the files that were still staged. */
    private List<DataFile> place(List<DataFile> files, HiveTable target, Map<String, Plan> mirrored)
            throws IOException {
        List<Storage.Copy> first = new ArrayList<>();
        List<Storage.Copy> second = new ArrayList<>();
        for (DataFile file : files) {
            Plan plan = mirrored.get(file.partition());
            List<Location> places = plan == null
                    ? List.of(target.location().resolve(file.partition()).resolve(file.name()))
                    : plan.placesFor(table.directory(), file.name());
            first.add(new Storage.Copy(staged(file), places.get(0), file.bytes()));
            places.stream().skip(1).forEach(place -> second.add(new Storage.Copy(staged(file), place, file.bytes())));
        }
        List<Boolean> wasStaged = storage.copyAll(first);
        storage.copyAll(second);
        return IntStream.range(0, files.size())
                .filter(wasStaged::get)
                .mapToObj(files::get)
                .toList();
    }

    private void checkVisible(HiveTable target, String partition, Location location) throws IOException {
        Location home = target.location().resolve(partition);
        if (!plans.showsRowsOf(home, location)) {
            throw WeirException.data("The metastore has "
                    + (partition.isEmpty() ? "" : "partition " + partition + " of ") + target.name() + " at " + location
                    + ", where queries would not see Weir's rows. Move its files to " + home
                    + " and set its location to that.");
        }
    }

    private static Set<String> partitionsOf(List<DataFile> files) {
        return files.stream().map(DataFile::partition).collect(toCollection(TreeSet::new));
    }

    private Location staged(DataFile file) {
        return table.directory().staged(file.name());
    }
}
