package dev.weir.ledger.table;

import static java.util.Objects.requireNonNullElse;

import dev.weir.ledger.Ledger;
import dev.weir.model.Location;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.TableName;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;

/** An open table: its settings, where it is, and the storage and the format through which it is reached. */
public record Table(TableSpec spec, Location location, Storage storage, TableFormat format) {
    /** Unless it is stated, the rejects' location is the table's with this added. */
    static final String REJECTS_SUFFIX = "_rejects";

    public TableName name() {
        return spec.name();
    }

    /** Its name for messages, or its location if the user gave only that. */
    public String label() {
        return spec.writtenBy() == TableSpec.Writer.OTHERS && !format.hasCatalog()
                ? location.toString()
                : name().toString();
    }

    public TableDirectory directory() {
        return new TableDirectory(location);
    }

    public Location rejectsLocation() {
        return requireNonNullElse(spec.rejects().location(), location.withSuffix(REJECTS_SUFFIX));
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

    public FileLayout layout() {
        return format.layout(this);
    }

    public ReaderView view(Ledger ledger) {
        return format.view(this, ledger);
    }
}
