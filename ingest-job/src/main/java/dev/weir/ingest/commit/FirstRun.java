package dev.weir.ingest.commit;

import dev.weir.catalog.WeirException;
import dev.weir.catalog.ledger.Contents;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.pipeline.TableSpec;
import dev.weir.catalog.storage.FileNames;
import dev.weir.catalog.storage.Location;
import dev.weir.catalog.storage.Storage;
import dev.weir.catalog.table.ManagedTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Makes sure that a table with no ledger really has no past that Weir would repeat or write over. */
final class FirstRun {
    private FirstRun() {}

    static void check(Destination destination) throws IOException {
        ManagedTable table = destination.table();
        Storage storage = destination.storage();
        Predicate<Storage.Item> isOurs = file -> FileNames.epoch(file.name()).isPresent();
        for (Location root : List.of(table.location(), table.rejectsLocation())) {
            Optional<Storage.Item> ours = findFile(storage, root, isOurs);
            if (ours.isPresent()) {
                throw ledgerIsGone(table, "Weir wrote " + ours.get().location());
            }
        }
        TableSpec spec = table.spec();
        new ExistingPartitions(destination).check();
        if (spec.start() == null
                || (destination.metastore().isPresent() && spec.commit().register() == null)) {
            Optional<Storage.Item> theirs = findFile(storage, table.location(), file -> true);
            if (theirs.isPresent()) {
                throw WeirException.usage(
                        "Table " + table.name() + " already holds another writer's data, such as "
                                + theirs.get().location()
                                + ". State `start` for it, so that no record is stored twice, and with a"
                                + " metastore `commit.register` too, so that partitions appear when their readers expect them.");
            }
        }
    }

    /**
     * Takes the table over as it is, just before the first entry is written: records how its directories spell their
     * keys, and returns the files that were there before. A compaction may be at work on them.
     */
    static Map<String, Contents> inherited(Destination destination, Ledger ledger) throws IOException {
        new ExistingPartitions(destination).recordKeys();
        Map<String, Contents> inherited = new TreeMap<>();
        Holdings holdings = new Holdings(destination, ledger);
        for (String partition : destination
                .storage()
                .partitionsBelow(destination.table().location(), "")
                .keySet()) {
            inherited.put(partition, holdings.glance(partition).surplus());
        }
        return inherited;
    }

    static WeirException ledgerIsGone(ManagedTable table, String evidence) {
        return WeirException.data("The ledger of table " + table.name() + " is gone from "
                + table.directory().ledger() + ", yet "
                + evidence
                + ". Starting afresh would store its records twice. Restore _weir from a backup, or write a new"
                + " table with another name and location.");
    }

    private static Optional<Storage.Item> findFile(Storage storage, Location directory, Predicate<Storage.Item> wanted)
            throws IOException {
        for (Storage.Item item : storage.list(directory)) {
            if (!item.isHidden()) {
                Optional<Storage.Item> found = item.isDirectory()
                        ? findFile(storage, item.location(), wanted)
                        : Optional.of(item).filter(wanted);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }
}
