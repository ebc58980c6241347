package dev.weir.operations.status;

import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One partition that has rows. */
public record PartitionStatus(
        String name,
        @Nullable LocalDateTime period,
        State state,
        long rows,
        long files,
        long bytes,
        Instant changedAt) {
    /** In order of how much attention each needs, the most first. */
    public enum State {
        OPEN,
        /** Sealed, with late rows since. */
        REVISED,
        SEALED,
        /** Merged, and unchanged since. */
        COMPACTED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
