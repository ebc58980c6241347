package dev.weir.compaction;

import static java.util.stream.Collectors.toMap;

import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.LedgerHead;
import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.plan.Plans;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.catalog.table.OpenTable;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.TableName;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table to compact, with the storage and the metastore that it is in.
 *
 * @param managed present where a pipeline file describes it, so that its ledger tells which partitions have changed
 */
public record Target(
        TableName name,
        TableDirectory directory,
        Storage storage,
        Optional<Metastore> metastore,
        TableSpec.Compaction settings,
        Optional<ManagedTable> managed) {
    /** Refuses a table that merging would corrupt. */
    public void check() throws IOException {
        Optional<HiveTable> described = metastore.flatMap(catalog -> catalog.table(name));
        Optional<String> objection = described
                .flatMap(HiveTable::objectionToPlainFiles)
                .or(() -> described
                        .map(HiveTable::storedAs)
                        .filter(format -> !format.matches("parquet|orc"))
                        .map(format -> "it is stored with " + format));
        if (objection.isEmpty() && managed.isEmpty()) {
            ForeignDirectory found = new ForeignDirectory(storage, directory.root());
            objection = metastore.isPresent() ? found.log() : found.objectionAsTable();
        }
        if (objection.isPresent()) {
            throw WeirException.usage("Weir cannot compact " + label() + ", as " + objection.get()
                    + ". It merges plain Parquet and ORC tables only.");
        }
    }

    /** Reads the ledger, and refuses one that is another table's or is older than the files. */
    public Ledger loadLedger() throws IOException {
        Ledger ledger = Ledger.load(storage, directory);
        if (managed.isPresent()) {
            new OpenTable(managed.get(), storage, metastore).check(ledger);
            return ledger;
        }
        Optional<TableName> owner = ledger.state().owner().map(TableName::parse).filter(other -> !other.equals(name));
        if (owner.flatMap(other -> metastore.flatMap(catalog -> catalog.table(other)))
                .filter(other -> other.location().equals(directory.root()))
                .isPresent()) {
            throw WeirException.usage("Weir cannot compact " + label() + ", as its location holds table " + owner.get()
                    + ", whose readers would be left behind. Compact that table.");
        }
        Optional<LedgerHead> head = LedgerHead.read(storage, directory, ledger);
        if (head.isPresent() && head.get().isLostFrom(ledger)) {
            throw WeirException.data("Weir cannot compact " + label()
                    + ", as its ledger is older than its files. Run `weir verify` with its pipeline file.");
        }
        return ledger;
    }

    /** What the user calls it. */
    public String label() {
        return managed.isEmpty() && metastore.isEmpty() ? directory.root().toString() : name.toString();
    }

    public Plans plans() {
        return new Plans(storage, directory);
    }

    /** Where readers find partitions now. Those that the metastore does not have are left out. */
    public Map<String, Location> locations(Collection<String> partitions) {
        if (metastore.isEmpty() || partitions.isEmpty()) {
            return partitions.stream().collect(toMap(partition -> partition, directory.root()::resolve));
        }
        return metastore.get().locations(name, partitions);
    }

    public Optional<Location> location(String partition) {
        return Optional.ofNullable(locations(List.of(partition)).get(partition));
    }

    /** Null to keep the codec of the files that are merged. */
    public @Nullable Compression compression() {
        return managed.map(ManagedTable::spec)
                .filter(spec -> !spec.isWrittenBySql())
                .map(TableSpec::compression)
                .orElse(null);
    }
}
