package dev.weir.catalog.table;

import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.util.Optional;

/** A table, with the storage and the metastore that it is in. */
public record OpenTable(ManagedTable table, Storage storage, Optional<Metastore> metastore) {
    public TableSpec spec() {
        return table.spec();
    }

    public TableDirectory directory() {
        return table.directory();
    }

    /** Reads the ledger, and refuses one that is gone, is another table's, or has lost its last entries. */
    public Ledger loadLedger() throws IOException {
        Ledger ledger = Ledger.load(storage, directory());
        check(ledger);
        return ledger;
    }

    /** The checks of {@link #loadLedger}, for a ledger that has been read already. */
    public void check(Ledger ledger) throws IOException {
        new Ownership(this).check(ledger);
        new LostEntries(this).check(ledger);
    }
}
