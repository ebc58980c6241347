package dev.weir.ledger;

/**
 * The last rows that a SQL job committed. They have no offsets, so this is what a restored checkpoint is held against.
 *
 * @param isFinal whether the job's input ended with them
 */
public record LastBatch(String id, long entry, boolean isFinal) {}
