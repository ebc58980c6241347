package dev.weir.ledger.replace;

import dev.weir.model.Location;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replaces some of a table's files by rewritten ones, unseen by queries. It serves one run of compaction. A replacement
 * may outlast the run that began it, and any later run continues it.
 */
public interface FileReplacer {
    /** Files in a partition's directory, {@code home}, that this run may rewrite. {@code id} names the outputs. */
    record Claim(String id, String partition, Location home, List<InputFile> inputs) {}

    /** @param unmatched small files that the partition's last merge found nothing to merge with */
    record History(List<String> unmatched, @Nullable Instant compactedAt) {
        public static final History NONE = new History(List.of(), null);
    }

    /** The replacements that have not ended. It changes nothing. */
    List<Outcome> open() throws IOException;

    /** Takes each open replacement as far as it can go without waiting, and returns those whose files are still to be rewritten. */
    List<Claim> resume(Limits limits, Outcomes outcomes) throws IOException;

    /** Deletes what ended replacements have left behind, which could keep their partitions from being claimed again. */
    void cleanUp(Outcomes outcomes) throws IOException;

    /** Every partition, for a table that has no ledger to tell which have changed. */
    List<String> partitions() throws IOException;

    /** The directory of each partition, leaving out those that the catalog does not have or that cannot be claimed. */
    Map<String, Location> homes(Collection<String> partitions);

    /** Repairs the partitions that {@link #homes} left out because a stale compactor had sent their readers elsewhere. */
    void repair(Outcomes outcomes);

    /** Whether the last entry that was read names a file of this partition that is not published yet. */
    boolean isPublishing(String partition) throws IOException;

    History history(String partition) throws IOException;

    /** Those of a directory's items, just listed, that may be replaced. */
    List<Storage.Item> replaceable(Location home, List<Storage.Item> items) throws IOException;

    Claim claim(String partition, Location home, List<InputFile> inputs) throws IOException, Deferred;

    /** Replaces a claim's files by their rewrites, as far as that can go without waiting. */
    Outcome replace(Claim claim, List<Rewrite> rewrites, Limits limits) throws IOException, Deferred;

    /** Deletes a day of the rejects table, and returns how many files it had. */
    int deleteRejects(String day) throws IOException;

    /** Deletes staged files that nothing can use any more. Returns how many files this run has swept so far. */
    int sweep() throws IOException;
}
