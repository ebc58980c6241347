package dev.weir.catalog.table;

import static java.util.stream.Collectors.joining;

import dev.weir.catalog.WeirException;
import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.LedgerHead;
import dev.weir.catalog.ledger.SuccessMarker;
import dev.weir.catalog.storage.FileNames;
import dev.weir.catalog.storage.Location;
import dev.weir.catalog.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Finds out that a ledger is older than the table's files, as it is when {@code _weir} alone has been restored from a
 * backup. A job that went on from it would store the records of the lost entries again.
 */
public record LostEntries(OpenTable table) {
    private static final int FILES_SHOWN = 20;

    /** Reads one small file. Returns false if the table has none, so that nothing was checked. */
    public boolean check(Ledger ledger) throws IOException {
        Optional<LedgerHead> head = LedgerHead.read(table.storage(), table.directory(), ledger);
        if (head.isPresent() && head.get().isLostFrom(ledger)) {
            throw older(
                    ledger,
                    LedgerHead.file(table.directory()) + " shows that entry "
                            + head.get().entry().number()
                            + " was written. Restore the newer entries or, if they are lost, run `weir accept` with --table "
                            + table.spec().name()
                            + ", which takes the files as they are and goes on after their records.");
        }
        return head.isPresent();
    }

    /** For whoever is about to write the ledger. A table that has no {@link LedgerHead} yet is searched. */
    public void checkBeforeWriting(Ledger ledger) throws IOException {
        if (!check(ledger) && ledger.state().head() > 0) {
            search(ledger);
        }
    }

    /** Lists every partition, and refuses a table with files or markers that came from entries that the ledger lacks. */
    public void search(Ledger ledger) throws IOException {
        PartitionAudit audit = new PartitionAudit(table, ledger);
        List<Storage.Item> suspects = new ArrayList<>();
        Map<Location, Long> marked = new LinkedHashMap<>();
        for (String partition :
                table.storage().partitionsBelow(table.table().location(), "").keySet()) {
            if (audit.quick(partition).differs()) {
                PartitionAudit.Holding holding = audit.exact(partition);
                Location home = table.table().location().resolve(partition);
                if (holding.differs()) {
                    suspects.addAll(holding.found());
                    SuccessMarker.read(table.storage(), home).ifPresent(marker -> marked.put(home, marker.entry()));
                }
            }
        }
        for (String day : table.storage()
                .partitionsBelow(table.table().rejectsLocation(), "")
                .keySet()) {
            PartitionAudit.Holding holding = audit.exactRejects(day);
            suspects.addAll(holding.differs() ? holding.found() : List.of());
        }
        List<Location> evidence = new ArrayList<>(inNoEntry(suspects));
        if (evidence.isEmpty() && !marked.isEmpty()) {
            ledger.catchUp();
            marked.values().removeIf(entry -> entry <= ledger.state().head());
            evidence.addAll(marked.keySet());
        }
        if (!evidence.isEmpty()) {
            throw older(
                    ledger,
                    "later entries wrote these:\n  "
                            + evidence.stream()
                                    .limit(FILES_SHOWN)
                                    .map(Location::toString)
                                    .collect(joining("\n  "))
                            + (evidence.size() > FILES_SHOWN
                                    ? "\n  and " + (evidence.size() - FILES_SHOWN) + " more"
                                    : "")
                            + "\nRestore the newer entries. Or move those files out of the table, and the job reads their records again from"
                            + " Kafka; a partition that was compacted since must be restored from the same backup as the ledger.");
        }
    }

    /** The files that ingestion published though no entry names them. One older than all kept entries is not judged. */
    private List<Location> inNoEntry(List<Storage.Item> files) throws IOException {
        Map<String, Storage.Item> unnamed = new TreeMap<>();
        files.stream()
                .filter(file -> FileNames.epoch(file.name()).isPresent()
                        && FileNames.crc32c(file.name()).isPresent())
                .forEach(file -> unnamed.put(file.name(), file));
        if (unnamed.isEmpty()) {
            return List.of();
        }
        AtomicBoolean isFirst = new AtomicBoolean(true);
        Ledger.replay(table.storage(), table.directory(), entry -> {
            if ((isFirst.getAndSet(false) && entry.number() > 1) || entry instanceof Entry.Recover) {
                unnamed.values().removeIf(file -> !file.modified().isAfter(entry.time()));
            }
            Stream.concat(entry.files().stream(), entry.rejectFiles().stream())
                    .forEach(file -> unnamed.remove(file.name()));
        });
        return unnamed.values().stream().map(Storage.Item::location).toList();
    }

    private WeirException older(Ledger ledger, String evidence) {
        return WeirException.data("The ledger of table " + table.spec().name()
                + " is older than its files, so going on would store records twice. It ends at entry "
                + ledger.state().head() + ", but " + evidence);
    }
}
