package dev.weir.ingest.commit;

import dev.weir.catalog.ledger.FileSet;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.catalog.table.PartitionAudit;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Makes sure that a table with no ledger holds nothing of another writer's that Weir would repeat or write over. */
final class FirstRun {
    private FirstRun() {}

    static void check(Destination destination) throws IOException {
        ManagedTable table = destination.table();
        Storage storage = destination.storage();
        TableSpec spec = table.spec();
        new ExistingPartitions(destination).check();
        if (spec.start() == null
                || (destination.metastore().isPresent() && spec.commit().register() == null)) {
            Optional<Storage.Item> theirs = findFile(storage, table.location());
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
    static Map<String, FileSet> inherited(Destination destination, Ledger ledger) throws IOException {

        Map<String, FileSet> inherited = new TreeMap<>();
        PartitionAudit audit = new PartitionAudit(destination.open(), ledger);
        for (String partition : destination
                .storage()
                .partitionsBelow(destination.table().location(), "")
                .keySet()) {
            inherited.put(partition, audit.quick(partition).surplus());
        }
        return inherited;
    }

    private static Optional<Storage.Item> findFile(Storage storage, Location directory) throws IOException {
        for (Storage.Item item : storage.list(directory)) {
            if (!item.isHidden()) {
                Optional<Storage.Item> found =
                        item.isDirectory() ? findFile(storage, item.location()) : Optional.of(item);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }
}
