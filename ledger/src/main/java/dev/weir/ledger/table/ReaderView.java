package dev.weir.ledger.table;

import dev.weir.ledger.Tally;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.function.Predicate;

/** What readers now see of a table, set beside what its ledger says that they should. */
public interface ReaderView {
    /** One thing to verify. A careful look is slower, and is right while the jobs run. */
    interface Check {
        List<Finding> make(boolean isCareful) throws IOException;
    }

    /** The partitions that have files, whoever wrote them. */
    SortedSet<String> partitions() throws IOException;

    /** By the ledger as it was last read, so a commit since then looks like a difference. Safe from several threads. */
    PartitionFiles quick(String partition) throws IOException;

    /** Right while the jobs run. It reads new entries into the ledger. */
    PartitionFiles exact(String partition) throws IOException;

    /** As {@link #exact}, for a partition of the rejects table. */
    PartitionFiles exactRejects(String day) throws IOException;

    /** What is still to be done to publish the ledger's last entry, if anything. */
    Optional<String> unpublished() throws IOException;

    /** What a sealed period has lost since, if anything. Ask only once the entry that last changed it is published. */
    Optional<String> damage(LocalDateTime period) throws IOException;

    /** The entry as of which a partition's signal to readers says that it is complete, if it has one. */
    OptionalLong signalledAt(String partition) throws IOException;

    /**
     * Checks that the catalog and the signals agree with the ledger.
     *
     * @param published the last entry that must be wholly published
     */
    List<Check> checks(Predicate<Tally> isInScope, long published) throws IOException;

    /** When each replacement of files that has not ended was begun. */
    List<Instant> openReplacements() throws IOException;
}
