package dev.weir.ledger;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A partition whose files changed without a ledger entry, as it was found when they were counted again.
 *
 * @param change the files that were found minus those that were expected
 * @param rows in all the files that were found
 * @param period null unless the partition is one that a lost entry made, in a table with time keys
 */
public record RecountedPartition(String partition, FileSet change, long rows, @Nullable LocalDateTime period) {}
