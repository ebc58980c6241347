package dev.weir.compaction.swap;

import dev.weir.catalog.ledger.DataFile;
import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.plan.Plan;
import dev.weir.compaction.Target;
import dev.weir.model.Time;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The compactor's view of the table's ledger. A table that Weir does not write has an empty one. */
public final class Commits {
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Target table;
    private final Time time;
    private final Ledger ledger;

    public Commits(Target table, Time time) throws IOException {
        this.table = table;
        this.time = time;
        this.ledger = table.loadLedger();
    }

    /** As it was last read. */
    public TableState state() {
        return ledger.state();
    }

    public TableState latest() throws IOException {
        ledger.catchUp();
        return ledger.state();
    }

    /** Whether the last entry that was read names a file of this partition that is still staged. */
    public boolean isInFlight(String partition) throws IOException {
        for (DataFile file : ledger.head().map(Entry::files).orElse(List.of())) {
            if (file.partition().equals(partition)
                    && table.storage().exists(table.directory().staged(file.name()))) {
                return true;
            }
        }
        return false;
    }

    /** Waits for a commit that may have read the plan before its present phase. Later ones will see that phase. */
    void awaitPublished(Plan plan) throws IOException, Wait {
        ledger.catchUp();
        Instant deadline = time.instant().plus(PATIENCE);
        while (isInFlight(plan.partition())) {
            Entry head = ledger.head().orElseThrow();
            if (head.time().plus(Claims.LEASE).isBefore(time.instant())) {
                throw WeirException.data(
                        "Ledger entry " + head.number() + " was written at " + head.time()
                                + " and is still not published. Start the streaming job, which finishes it or says why it cannot.");
            }
            if (time.instant().isAfter(deadline)) {
                throw new Wait(
                        plan, time.instant().plus(PATIENCE), "ledger entry " + head.number() + " is being published");
            }
            time.sleep(LOOK_EVERY);
        }
    }
}
