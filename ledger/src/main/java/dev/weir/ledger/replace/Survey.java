package dev.weir.ledger.replace;

import dev.weir.ledger.FileSet;
import dev.weir.ledger.Tally;
import dev.weir.model.Location;
import dev.weir.storage.Json;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What compaction last saw of each partition of a table that has a ledger, so that it need not list those that have
 * not changed. It is only a hint: an old one, or none, costs some listings.
 *
 * @param targetBytes the size by which files were judged small
 */
public record Survey(long targetBytes, Map<String, Seen> partitions) {
    /**
     * @param entry the last ledger entry that had changed the partition, by which the files {@code committed} had come
     * @param isDone whether nothing was left to merge
     */
    public record Seen(
            long entry,
            FileSet committed,
            long files,
            long smallFiles,
            long bytes,
            boolean isDone,
            @Nullable Instant compactedAt) {}

    public static Survey read(Storage storage, TableDirectory table) throws IOException {
        return Json.read(storage, file(table), Survey.class).orElse(new Survey(0, Map.of()));
    }

    public void write(Storage storage, TableDirectory table) throws IOException {
        storage.put(file(table), Json.write(this));
    }

    public Optional<Seen> seen(String partition) {
        return Optional.ofNullable(partitions.get(partition));
    }

    /** How many files a partition has now. */
    public long files(String partition, Tally tally) {
        return tally.contents().files()
                + seen(partition)
                        .map(seen -> seen.files - seen.committed.files())
                        .orElse(0L);
    }

    public long bytes(String partition, Tally tally) {
        return tally.contents().bytes()
                + seen(partition)
                        .map(seen -> seen.bytes - seen.committed.bytes())
                        .orElse(0L);
    }

    /** How many of them are small, taking all that were committed since it was seen to be. */
    public long smallFiles(String partition, Tally tally) {
        return tally.contents().files()
                + seen(partition)
                        .map(seen -> seen.smallFiles - seen.committed.files())
                        .orElse(0L);
    }

    private static Location file(TableDirectory table) {
        return table.compactions().resolve("survey.json");
    }
}
