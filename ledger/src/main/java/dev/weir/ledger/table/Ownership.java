package dev.weir.ledger.table;

import dev.weir.ledger.Entry;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.LedgerHead;
import dev.weir.ledger.TableState;
import dev.weir.model.KafkaPartition;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.TableName;
import dev.weir.storage.FileNames;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a table and its ledger together: one ledger for one table. The ledger names its table, and the table's
 * properties in the catalog name the ledger. A rename in the catalog keeps those properties, and is known by them.
 */
public record Ownership(Table table) {
    /** The table has been renamed in the catalog, and the pipeline file still has its old name. */
    public static final class Renamed extends WeirException {
        private static final long serialVersionUID = 1L;

        Renamed(TableName from, TableName to) {
            super(
                    Kind.DATA,
                    "Table " + from + " has been renamed to " + to
                            + " in the catalog. To go on where it stopped, write `name: " + to
                            + "` in the pipeline file and start the job again.",
                    null);
        }
    }

    /** Refuses a ledger that is another table's, and an empty one where a table has been written before. */
    public void check(Ledger ledger) throws IOException {
        boolean isOthers = table.spec().writtenBy() == TableSpec.Writer.OTHERS;
        if (ledger.state().head() == 0 && !isOthers) {
            try {
                refuseIfLedgerIsGone();
            } catch (WeirException refusal) {
                // Another copy's first run, begun just now, looks like a table that has lost its ledger.
                if (!ledger.catchUp()) {
                    throw refusal;
                }
            }
        }
        Optional<String> other = ledger.state().head() == 0 ? Optional.empty() : otherOwner(ledger.state());
        if (other.isPresent() && !isOthers) {
            throw taken(
                    other.get(),
                    "Give this one a `location` of its own. If it is that same table under a new name, run `weir accept` with --table "
                            + name() + ".");
        }
    }

    /**
     * The other table that the ledger belongs to, where only an operator can tell whether that is this one's old name.
     *
     * @throws WeirException where the catalog shows that it is not, or that this one's name is the old one
     */
    public Optional<String> otherOwner(TableState state) {
        if (nameToRecord().isEmpty()
                || (table.spec().writtenBy() != TableSpec.Writer.PIPELINE
                        && state.owner().isEmpty())) {
            return Optional.empty();
        }
        String ledgerId = state.opening().orElseThrow().ledgerId();
        Optional<TableFormat.Registered> described = table.format().find(name());
        boolean namesLedger =
                described.flatMap(TableFormat.Registered::ledgerId).equals(Optional.of(ledgerId));
        Optional<String> other = state.owner().isPresent()
                ? state.owner().filter(owner -> !owner.equals(name().toString()))
                : namesLedger ? Optional.empty() : readerOfOtherTopics(state);
        Optional<TableFormat.Registered> holder = described.isEmpty()
                ? table.format()
                        .findByLedger(ledgerId, name().database())
                        .filter(this::isHere)
                        .findFirst()
                : other.flatMap(any -> state.owner())
                        .map(TableName::parse)
                        .flatMap(table.format()::find)
                        .filter(this::isHere);
        if (holder.isPresent()) {
            throw other.isEmpty()
                    ? new Renamed(name(), holder.get().name())
                    : taken("table " + holder.get().name(), "Give this one a `location` of its own.");
        }
        return namesLedger
                ? Optional.empty()
                : other.map(owner -> state.owner().isPresent() ? "table " + owner : owner);
    }

    /** Nothing for a SQL job's table that is only a path: each script may call it what it likes. */
    public Optional<String> nameToRecord() {
        return table.spec().writtenBy() != TableSpec.Writer.PIPELINE
                        && !table.format().hasCatalog()
                ? Optional.empty()
                : Optional.of(name().toString());
    }

    /** For a table that the catalog does not have. Its rejects table, if that is left, names its ledger. */
    public static void refuseIfRenamed(TableName name, TableFormat format) {
        format.find(name.rejects())
                .flatMap(TableFormat.Registered::ledgerId)
                .flatMap(ledgerId -> format.findByLedger(ledgerId, name.database())
                        .filter(found -> !found.name().equals(name))
                        .findFirst())
                .ifPresent(found -> {
                    throw new Renamed(name, found.name());
                });
    }

    public WeirException ledgerIsGone(String evidence) {
        return WeirException.data("The ledger of table " + name() + " is gone from "
                + table.directory().ledger() + ", yet " + evidence
                + ". Starting afresh would store its records twice. Restore _weir from a backup, or write a new"
                + " table with another name and location.");
    }

    /** Refuses a table whose properties in the catalog name another ledger than this one, if any. */
    public void checkProperties(TableState state) {
        Optional<String> ledgerId = state.opening().map(Entry.Open::ledgerId);
        for (TableName name : List.of(name(), name().rejects())) {
            Optional<String> recorded = table.format().find(name).flatMap(TableFormat.Registered::ledgerId);
            if (recorded.isPresent() && !recorded.equals(ledgerId)) {
                throw ledgerIsGone("the catalog says that " + name + " was written with ledger " + recorded.get());
            }
        }
    }

    private void refuseIfLedgerIsGone() throws IOException {
        if (table.format().find(name()).isEmpty()) {
            refuseIfRenamed(name(), table.format());
        }
        checkProperties(TableState.empty());
        // Compaction may have merged every file that ingestion wrote, and it also merges other writers' files.
        boolean wasIngested = table.storage().exists(LedgerHead.file(table.directory()));
        for (Location root : List.of(table.location(), table.rejectsLocation())) {
            for (List<Storage.Item> files :
                    table.storage().partitionsBelow(root, "").values()) {
                for (Storage.Item file : files) {
                    if (FileNames.epoch(file.name()).isPresent()
                            || (wasIngested && FileNames.plan(file.name()).isPresent())) {
                        new Neighbours(table).refuseTablesWithin();
                        throw ledgerIsGone("Weir wrote " + file.location());
                    }
                }
            }
        }
    }

    /** A ledger of release 0.1.0 names no table. One that has read none of this table's topics is another's. */
    private Optional<String> readerOfOtherTopics(TableState state) {
        List<String> topics = state.cursors().keySet().stream()
                .map(KafkaPartition::topic)
                .distinct()
                .toList();
        return table.spec().isWrittenBySql()
                        || topics.isEmpty()
                        || topics.stream().anyMatch(table.spec().topics()::includes)
                ? Optional.empty()
                : Optional.of("a table that reads " + String.join(", ", topics));
    }

    private WeirException taken(String owner, String advice) {
        return WeirException.usage(
                "Table " + name() + " cannot be at " + table.location() + ", which holds " + owner + ". " + advice);
    }

    private boolean isHere(TableFormat.Registered other) {
        return other.location().equals(table.location());
    }

    private TableName name() {
        return table.name();
    }
}
