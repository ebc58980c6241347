package dev.weir.ledger;

import java.io.Serializable;

/**
 * The last record that was read from a Kafka partition. By the epoch of the leader that wrote it, a broker can tell
 * whether its log was truncated below that record, even after the log has grown again.
 */
public record LastRecord(long offset, int leaderEpoch) implements Serializable {}
