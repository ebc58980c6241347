package dev.weir.ingest.commit;

import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.catalog.table.OpenTable;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.util.Optional;

/** A table, with the storage and the metastore that it is in. */
public record Destination(ManagedTable table, Storage storage, Optional<Metastore> metastore) {
    public TableSpec spec() {
        return table.spec();
    }

    public TableDirectory directory() {
        return table.directory();
    }

    public OpenTable open() {
        return new OpenTable(table, storage, metastore);
    }

    public Ledger loadLedger() throws IOException {
        return open().loadLedger();
    }
}
