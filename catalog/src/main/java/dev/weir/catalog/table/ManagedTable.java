package dev.weir.catalog.table;

import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import dev.weir.model.schema.RejectsSchema;
import dev.weir.model.schema.TableName;
import dev.weir.storage.TableDirectory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A table that Weir writes, with its locations settled. */
public record ManagedTable(TableSpec spec, TableDirectory directory, Location rejectsLocation) {

    /** Unless it is stated, the rejects' location is the table's with this added. */
    static final String REJECTS_SUFFIX = "_rejects";

    public static ManagedTable at(TableSpec spec, Location location) {
        return new ManagedTable(
                spec,
                new TableDirectory(location),
                Objects.requireNonNullElse(spec.rejects().location(), location.withSuffix(REJECTS_SUFFIX)));
    }

    /** Finds where a table lives or will live. This creates its database, if that decides the place. */
    public static ManagedTable locate(TableSpec spec, Optional<Metastore> metastore) {
        if (spec.location() != null) {
            return at(spec, spec.location());
        }
        TableName name = spec.name();
        Metastore catalog = metastore.orElseThrow();
        return at(spec, catalog.table(name).map(HiveTable::location).orElseGet(() -> catalog.ensureDatabase(
                        name.database())
                .resolve(name.table())));
    }

    /** Finds where a table lives, and changes nothing. Nothing if it has no `location` and has not been created. */
    public static Optional<ManagedTable> find(TableSpec spec, Optional<Metastore> metastore) {
        if (spec.location() != null) {
            return Optional.of(at(spec, spec.location()));
        }
        Optional<HiveTable> described = metastore.orElseThrow().table(spec.name());
        if (described.isEmpty()) {
            Ownership.refuseIfRenamed(spec.name(), metastore.get());
        }
        return described.map(table -> at(spec, table.location()));
    }

    /** Refuses tables whose directories overlap: a reader of one would see the other's files. */
    public static void checkApart(List<ManagedTable> tables) {
        Map<TableName, Location> seen = new LinkedHashMap<>();
        for (ManagedTable table : tables) {
            if (!table.location().sharesStoreWith(table.rejectsLocation())) {
                throw WeirException.usage("The rejects of table " + table.name()
                        + " are staged with its rows, so rejects.location must be in the same bucket or file system as "
                        + table.location() + ".");
            }
            for (HiveTable part : List.of(table.definition(), table.rejectsDefinition())) {
                seen.forEach((other, location) -> {
                    if (location.contains(part.location()) || part.location().contains(location)) {
                        throw WeirException.usage("Tables " + other + " at " + location + " and " + part.name() + " at "
                                + part.location() + " overlap. Give each a `location` of its own.");
                    }
                });
                seen.put(part.name(), part.location());
            }
        }
    }

    public TableName name() {
        return spec.name();
    }

    public Location location() {
        return directory.root();
    }

    public HiveTable definition() {
        return HiveTable.of(
                name(),
                location(),
                spec.storedAs(),
                spec.compression(),
                spec.fileColumns(),
                spec.partitioning().columns());
    }

    public HiveTable rejectsDefinition() {
        return HiveTable.of(
                name().rejects(),
                rejectsLocation,
                FileFormat.PARQUET,
                Compression.SNAPPY,
                RejectsSchema.COLUMNS,
                List.of(RejectsSchema.DAY));
    }
}
