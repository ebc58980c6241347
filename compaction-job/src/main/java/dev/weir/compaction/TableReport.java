package dev.weir.compaction;

import dev.weir.ledger.replace.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run did to one table.
 *
 * @param remark why nothing was begun, where that is no failure
 * @param failure why the table as a whole could not be worked on, if so
 */
public record TableReport(
        String table,
        List<Outcome> partitions,
        int sweptFiles,
        int expiredRejectFiles,
        @Nullable String remark,
        @Nullable String failure) {
    public boolean isTrouble() {
        return failure != null || partitions.stream().anyMatch(Outcome::isTrouble);
    }
}
