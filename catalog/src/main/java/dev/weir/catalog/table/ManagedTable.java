package dev.weir.catalog.table;

import dev.weir.catalog.WeirException;
import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.pipeline.TableSpec;
import dev.weir.catalog.schema.Column;
import dev.weir.catalog.schema.Compression;
import dev.weir.catalog.schema.FileFormat;
import dev.weir.catalog.schema.TableName;
import dev.weir.catalog.storage.Location;
import dev.weir.catalog.storage.TableDirectory;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A table that Weir writes, with its locations settled. */
public record ManagedTable(TableSpec spec, TableDirectory directory, Location rejectsLocation) {
    /** What a reject keeps: enough to read the record again as if from Kafka. */
    public static final List<Column> REJECT_COLUMNS = Stream.of(
                    "topic STRING",
                    "kafka_partition INT",
                    "kafka_offset BIGINT",
                    "kafka_time TIMESTAMP",
                    "key BINARY",
                    "value BINARY",
                    "headers ARRAY<STRUCT<key:STRING,value:BINARY>>",
                    "reason STRING")
            .map(Column::parse)
            .toList();

    /** Rejects are partitioned by the day on which they were rejected. */
    public static final Column REJECT_DAY = Column.parse("dt STRING");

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

    /** The day of a partition of the rejects table, if that is what a directory's name is. */
    public static Optional<LocalDate> rejectDay(String name) {
        return Optional.of(name)
                .filter(text -> text.matches("dt=[0-9]{4}-[0-9]{2}-[0-9]{2}"))
                .map(text -> LocalDate.parse(text.substring("dt=".length())));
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
                REJECT_COLUMNS,
                List.of(REJECT_DAY));
    }
}
