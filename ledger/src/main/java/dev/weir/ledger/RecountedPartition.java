package dev.weir.ledger;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A partition as something else has left it.
 *
 * @param change the files that were found less those that were expected
 * @param rows in all the files that were found
 * @param period null unless the partition is one that a lost entry made, in a table with time keys
 */
public record RecountedPartition(String partition, FileSet change, long rows, @Nullable LocalDateTime period) {}
