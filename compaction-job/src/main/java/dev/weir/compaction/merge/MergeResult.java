package dev.weir.compaction.merge;

import dev.weir.catalog.ledger.DataFile;
import dev.weir.model.WeirException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a group.
 *
 * @param merged the inputs whose rows are in the outputs
 * @param unmatched inputs of which the group had no second of their kind
 */
public record MergeResult(
        String planId, List<String> merged, List<DataFile> outputs, List<String> unmatched, @Nullable String failure) {
    public static MergeResult failed(MergeTask task, Throwable failure) {
        return new MergeResult(
                task.planId(),
                List.of(),
                List.of(),
                List.of(),
                WeirException.of(failure).getMessage());
    }
}
