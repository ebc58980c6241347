package dev.weir.catalog.pipeline;

import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.partition.Partitioning;
import java.util.List;
import java.util.Optional;

/**
 * Settles how each table's directories spell its partition keys: in lower case, unless the table in the metastore has
 * capitals. So that most files can be read without the metastore, it is asked only about a table whose columns come
 * from there, or whose `partition-by` has a capital.
 */
final class PathNames {
    private PathNames() {}

    /** @param pipeline with its keys spelled as the file has them */
    static Pipeline settle(Pipeline pipeline, Lookups lookups) {
        Optional<Metastore> metastore = Metastore.of(pipeline);
        try {
            return pipeline.with(pipeline.tables().stream()
                    .map(table -> settle(table, metastore, lookups))
                    .toList());
        } finally {
            metastore.ifPresent(Metastore::close);
        }
    }

    private static TableSpec settle(TableSpec table, Optional<Metastore> metastore, Lookups lookups) {
        Partitioning partitioning = table.partitioning();
        String name = table.name().toString();
        if (partitioning.keys().isEmpty()
                || (!partitioning.hasCapitals() && !lookups.tables().containsKey(name))) {
            return table;
        }
        List<String> spellings = lookups.pathNames().computeIfAbsent(name, absent -> metastore
                .flatMap(catalog -> catalog.table(table.name()))
                .map(HiveTable::pathNames)
                .orElse(List.of()));
        return new TableSpec(
                table.name(),
                table.topics(),
                table.start(),
                table.input(),
                table.location(),
                table.storedAs(),
                table.compression(),
                table.fields(),
                table.where(),
                table.timeZone(),
                partitioning.spelled(spellings),
                table.oldest(),
                table.commit(),
                table.seal(),
                table.rejects(),
                table.compaction());
    }
}
