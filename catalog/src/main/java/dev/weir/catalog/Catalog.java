package dev.weir.catalog;

import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.PipelineFile;
import java.util.Optional;

/** Where readers find tables. */
public final class Catalog {
    private Catalog() {}

    /** Reads a pipeline file, asking its catalog about the tables that exist. */
    public static Pipeline parse(PipelineFile file) {
        Optional<Metastore> metastore = Metastore.of(file.withoutTables());
        try {
            return file.parse(
                    System.getenv(),
                    name -> metastore.flatMap(found -> found.table(name)).map(HiveTable::asExisting));
        } finally {
            metastore.ifPresent(Metastore::close);
        }
    }
}
