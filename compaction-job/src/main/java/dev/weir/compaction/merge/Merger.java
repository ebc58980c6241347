package dev.weir.compaction.merge;

import dev.weir.ledger.replace.Rewrite;
import java.io.IOException;
import java.util.List;

/** Runs merge tasks, in this process or on a cluster. */
public interface Merger {
    /** A result for each task, in any order. */
    List<Rewrite> merge(List<MergeTask> tasks) throws IOException;
}
