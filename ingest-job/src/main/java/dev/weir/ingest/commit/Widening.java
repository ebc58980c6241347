package dev.weir.ingest.commit;

import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.plan.Plans;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Adds the pipeline file's new columns to a table in the metastore, and to its partitions. It may be done again. */
final class Widening {
    /** Few, so that little time passes between seeing that a partition has no plan and writing it back. */
    private static final int PARTITIONS_AT_ONCE = 50;

    private Widening() {}

    /** What has an open plan is left out, as altering it could undo a swap. A partition gets the columns at its next. */
    static void widen(Destination destination, Metastore metastore) throws IOException {
        HiveTable wanted = destination.table().definition();
        Plans plans = new Plans(destination.storage(), destination.directory());
        if (wanted.partitionKeys().isEmpty()) {
            if (!plans.mirrored(List.of("")).isEmpty()) {
                throw WeirException.data(
                        "Columns cannot be added while the table is being compacted. Run `weir compact --wait`, and the job goes on.");
            }
            metastore.addColumns(wanted.name(), wanted.columns());
            return;
        }
        metastore.addColumns(wanted.name(), wanted.columns());
        List<String> partitions = metastore.partitions(wanted.name());
        for (int from = 0; from < partitions.size(); from += PARTITIONS_AT_ONCE) {
            List<String> batch =
                    new ArrayList<>(partitions.subList(from, Math.min(partitions.size(), from + PARTITIONS_AT_ONCE)));
            batch.removeAll(plans.mirrored(batch).keySet());
            metastore.widenPartitions(wanted.name(), batch);
        }
    }
}
