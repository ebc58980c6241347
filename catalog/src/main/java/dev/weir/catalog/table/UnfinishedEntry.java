package dev.weir.catalog.table;

import dev.weir.catalog.ledger.DataFile;
import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.storage.FileNames;
import dev.weir.storage.Staging;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells whether all that the ledger's last entry calls for has been done. Every earlier entry is finished. */
public record UnfinishedEntry(OpenTable table, Ledger ledger) {
    /** An entry that is younger than this is likely being finished just now. */
    public static final Duration USUAL_TIME = Duration.ofSeconds(30);

    /** What is left undone, and what does it. Nothing if the entry is finished. */
    public Optional<String> describe() throws IOException {
        Optional<Entry> head = ledger.head();
        if (head.isEmpty()) {
            return Optional.empty();
        }
        Optional<String> undone = undone(head.get());
        if (undone.isEmpty() || ledger.read(head.get().number() + 1).isPresent()) {
            return Optional.empty();
        }
        return Optional.of("Ledger entry " + head.get().number() + " is unfinished: " + undone.get() + ". "
                + (head.get() instanceof Entry.Replay
                        ? "Run `weir rejects replay` again, or start the job"
                        : "Start the job")
                + ", which finishes it or says why it cannot.");
    }

    /** Whether the last entry is so young that its writer may still be at work on it. */
    public boolean isRecent(Instant now) {
        return ledger.head()
                .filter(entry -> Duration.between(entry.time(), now).abs().compareTo(USUAL_TIME) < 0)
                .isPresent();
    }

    private Optional<String> undone(Entry entry) throws IOException {
        Storage storage = table.storage();
        Set<String> staged = new Staging(storage, table.directory()).stems();
        if (Stream.concat(entry.files().stream(), entry.rejectFiles().stream())
                .anyMatch(file -> staged.contains(FileNames.stem(file.name())))) {
            return Optional.of("queries may miss some of its records");
        }
        for (DataFile file : entry.replayed()) {
            if (storage.exists(
                    table.table().rejectsLocation().resolve(file.partition()).resolve(file.name()))) {
                return Optional.of("records that it made rows are still in the rejects table");
            }
        }
        for (Marker marker :
                Marker.allOf(table.spec().partitioning(), ledger.state(), tally -> tally.entry() == entry.number())) {
            if (marker.isDue(ledger.state())
                    && !marker.isWritten(table)
                    && new PartitionAudit(table, ledger)
                            .firstWithLostFiles(marker.partitions())
                            .isEmpty()) {
                return Optional.of(marker.file(table) + " has not been written");
            }
        }
        return Optional.empty();
    }
}
