package dev.weir.ingest.commit;

import static java.util.stream.Collectors.toMap;

import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.ledger.Tally;
import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.Differences;
import dev.weir.model.schema.RejectsSchema;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps a table and its rejects in the metastore, and tied to their ledger. Without a metastore it does nothing. */
public final class Registration {
    private final Destination destination;
    private final ManagedTable table;

    Registration(Destination destination) {
        this.destination = destination;
        this.table = destination.table();
    }

    /** Refuses tables in the metastore that are not the ones that the pipeline file describes. */
    void check(TableState state) {

        for (HiveTable wanted : definitions()) {
            find(wanted).ifPresent(existing -> {
                existing.objectionToPlainFiles().ifPresent(objection -> {
                    throw WeirException.usage("Weir cannot write table " + existing.name() + ", as " + objection
                            + " and plain files would corrupt it. Write a plain external table.");
                });
                compare(existing, wanted, state);
            });
        }
    }

    /** Columns are added only to a table that Weir has opened before. In another's, one more is likelier a mistake. */
    private static void compare(HiveTable existing, HiveTable wanted, TableState state) {
        Differences differences =
                (state.head() == 0 || existing.isSparks() ? existing : existing.grownTo(wanted)).compareWith(wanted);
        if (state.head() > 0 && state.isEmpty()) {
            differences.refuseAny(
                    existing.name(), "It has no rows yet. Drop it from the metastore, and Weir creates it anew.");
        }
        differences.refuseAny(
                existing.name(),
                "Change the pipeline file to match, or leave out `columns` to take the table's"
                        + (existing.isSparks()
                                ? ". Spark keeps this table's columns itself, so add any with its ALTER TABLE."
                                : "."));
    }

    void createTables() {
        destination.metastore().ifPresent(metastore -> {
            for (HiveTable wanted : definitions()) {
                if (find(wanted).isEmpty()) {
                    metastore.ensureDatabase(wanted.name().database());
                    metastore.create(wanted);
                }
            }
        });
    }

    /**
     * Records the ledger in the properties of tables that lack it. Such a table may be new to the metastore yet have
     * rows, having been dropped or been only a path, so its partitions are added first.
     */
    void claim(String ledgerId, TableState state) throws IOException {
        for (HiveTable wanted : definitions()) {
            if (find(wanted)
                    .filter(existing -> !existing.properties().containsKey(HiveTable.LEDGER_ID))
                    .isPresent()) {
                Metastore metastore = destination.metastore().orElseThrow();
                List<String> partitions = wanted.name().equals(table.name()) ? storedPartitions(state) : rejectDays();
                add(metastore, wanted, partitions);
                if (wanted.name().equals(table.name())) {
                    new ExistingPartitions(destination).recordKeys();
                }
                metastore.setProperties(
                        wanted.name(),
                        Map.of(
                                HiveTable.LEDGER_ID,
                                ledgerId,
                                HiveTable.WEIR_LOCATION,
                                table.directory().weir().toString()));
            }
        }
    }

    /** Adds partitions at their homes, unless they are there. */
    public static void add(Metastore metastore, HiveTable table, Collection<String> partitions) {
        if (!partitions.isEmpty() && !partitions.contains("")) {
            metastore.addPartitions(
                    table.name(),
                    partitions.stream().collect(toMap(partition -> partition, table.location()::resolve)));
        }
    }

    private List<String> storedPartitions(TableState state) throws IOException {
        boolean waitsForSeal = table.spec().commit().register() == TableSpec.Register.ON_SEAL;
        List<String> stored = new ArrayList<>();
        for (Map.Entry<String, Tally> partition : state.partitions().entrySet()) {
            if ((partition.getValue().isSealed() || !waitsForSeal)
                    && !destination
                            .storage()
                            .list(table.location().resolve(partition.getKey()))
                            .isEmpty()) {
                stored.add(partition.getKey());
            }
        }
        return stored;
    }

    private List<String> rejectDays() throws IOException {
        return destination.storage().list(table.rejectsLocation()).stream()
                .map(Storage.Item::name)
                .filter(name -> RejectsSchema.day(name).isPresent())
                .toList();
    }

    private List<HiveTable> definitions() {
        return List.of(table.definition(), table.rejectsDefinition());
    }

    private Optional<HiveTable> find(HiveTable wanted) {
        return destination.metastore().flatMap(metastore -> metastore.table(wanted.name()));
    }
}
