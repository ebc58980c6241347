package dev.weir.ingest.insert;

import dev.weir.ledger.Seal;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a SQL job seals its table's partitions, and what it accepts on a restore.
 *
 * @param isMarked whether a sealed partition is signalled to readers as complete
 * @param continueAfter the entry after which the user has agreed to go on, even if rows are repeated or dropped
 */
public record CommitPolicy(Trigger trigger, boolean isMarked, @Nullable Long continueAfter) {
    /** Decides whether to seal a partition that has rows and is still open. */
    public interface Trigger {
        /** @param age since its first file was committed */
        Optional<Seal.By> judge(String partition, Duration age, long watermark);
    }
}
