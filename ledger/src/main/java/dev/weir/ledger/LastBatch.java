package dev.weir.ledger;

/**
 * The last batch that a SQL job committed. SQL rows have no offsets, so a restored checkpoint is compared with this.
 *
 * @param isFinal whether the job's input ended with them
 */
public record LastBatch(String id, long entry, boolean isFinal) {}
