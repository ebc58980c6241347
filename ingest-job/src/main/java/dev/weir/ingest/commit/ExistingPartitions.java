package dev.weir.ingest.commit;

import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.plan.Plans;
import dev.weir.model.WeirException;
import dev.weir.model.partition.PartitionKey;
import dev.weir.model.partition.PartitionNames;
import dev.weir.model.partition.PartitionValues;
import dev.weir.model.partition.Partitioning;
import dev.weir.model.pipeline.TableSpec;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes sure, before a table's first run, that Weir would name its partitions as the table's other writers have. */
final class ExistingPartitions {
    private final Destination destination;
    private final TableSpec table;
    private final Partitioning partitioning;

    ExistingPartitions(Destination destination) {
        this.destination = destination;
        this.table = destination.spec();
        this.partitioning = table.partitioning();
    }

    void check() throws IOException {
        if (partitioning.keys().isEmpty()) {
            return;
        }
        Optional<HiveTable> existing = destination.metastore().flatMap(metastore -> metastore.table(table.name()));
        if (existing.isEmpty()) {
            checkValues(
                    List.copyOf(destination
                            .storage()
                            .partitionsBelow(destination.table().location(), "")
                            .keySet()),
                    0);
            return;
        }
        checkKeys(existing.get());
        List<String> partitions = destination.metastore().orElseThrow().partitions(table.name());
        // A few odd names may have been made by hand. The metastore is asked again before each partition is added.
        int tolerated = partitions.size() / 10;
        checkTimes(partitions, tolerated);
        checkValues(partitions, tolerated);
    }

    /** Has the metastore remember capitals in the keys, since a table that has a ledger is otherwise in lower case. */
    void recordKeys() {
        if (partitioning.hasCapitals()) {
            destination
                    .metastore()
                    .orElseThrow()
                    .setProperties(
                            table.name(), Map.of(HiveTable.PARTITION_KEYS, String.join(",", partitioning.pathNames())));
        }
    }

    private void checkKeys(HiveTable existing) throws IOException {
        if (!table.isWrittenBySql() && !existing.pathNames().equals(partitioning.pathNames())) {
            throw WeirException.usage("The directories of table " + table.name() + " spell its partition keys as "
                    + String.join(", ", existing.pathNames()) + ". Write them so in `partition-by`.");
        }
        // Such a plan goes by the metastore's name of its partition, under which commits would not look for it.
        if (partitioning.hasCapitals()
                && !new Plans(destination.storage(), destination.directory())
                        .markers()
                        .isEmpty()) {
            throw WeirException.usage("Table " + table.name()
                    + " is being compacted. Finish that with `weir compact --wait` before Weir first writes it.");
        }
    }

    private void checkTimes(List<String> partitions, int tolerated) {
        if (partitioning.periods().isEmpty()) {
            return;
        }
        List<String> others = partitions.stream()
                .filter(name -> !name.contains(PartitionNames.DEFAULT))
                .filter(name -> partitioning
                        .periodNamed(name)
                        .filter(period -> levels(name).containsAll(levels(partitioning.nameOf(period))))
                        .isEmpty())
                .toList();
        if (others.size() > tolerated) {
            throw WeirException.usage("Table " + table.name() + " has partitions such as " + others.get(0)
                    + ", but `partition-by` gives names such as "
                    + partitioning.nameOf(LocalDateTime.of(2026, 1, 5, 7, 0))
                    + ". Change the patterns to the table's own spelling.");
        }
    }

    private void checkValues(List<String> partitions, int tolerated) {
        // A time key is spelled by its pattern, whatever its type.
        List<String> types = partitioning.keys().stream()
                .map(key -> key instanceof PartitionKey.OfTime
                        ? "string"
                        : key.column().type().toString())
                .toList();
        List<String> others = partitions.stream()
                .filter(name -> !PartitionValues.canonical(name, types).equals(PartitionNames.values(name)))
                .toList();
        if (others.size() > tolerated) {
            throw WeirException.usage("Table " + table.name() + " has partitions such as " + others.get(0)
                    + ", which Weir would write a second time, as "
                    + String.join("/", PartitionValues.canonical(others.get(0), types))
                    + ". Rename such partitions and their directories to that spelling, or make the key a STRING.");
        }
    }

    private static List<String> levels(String partition) {
        return List.of(PartitionNames.inMetastore(partition).split("/"));
    }
}
