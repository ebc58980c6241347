package dev.weir.ingest.insert;

import dev.weir.ledger.Seal;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a SQL job's table is committed.
 *
 * @param isMarked whether a sealed partition gets a {@code _SUCCESS}
 * @param continueAfter the entry after which the user has agreed to go on, though rows be repeated or dropped
 */
public record CommitPolicy(Trigger trigger, boolean isMarked, @Nullable Long continueAfter) {
    /** Judges a partition that has rows and is not sealed. */
    public interface Trigger {
        /** @param age since its first file was committed */
        Optional<Seal.By> judge(String partition, Duration age, long watermark);
    }
}
