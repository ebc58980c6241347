package dev.weir.ingest.commit;

import dev.weir.ledger.Entry;
import dev.weir.ledger.RejectStreak;
import dev.weir.ledger.TableState;
import dev.weir.model.Counts;
import dev.weir.model.Words;
import dev.weir.model.pipeline.TableSpec;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;

/** Pauses a table when nearly all its records are rejects, which points to a wrong topic or wrong settings. */
final class RejectGuard {
    private RejectGuard() {}

    /** Why the table must pause rather than make this commit, if so. */
    static Optional<String> reasonToPause(TableSpec table, TableState state, Entry.Commit commit) {
        Counts counts = commit.added();
        RejectStreak streak = state.streak().after(counts);
        if (!table.rejects().isGuarded() || counts.rejects() == 0 || !streak.isAlarming()) {
            return Optional.empty();
        }
        String commonest = Collections.max(commit.rejectReasons().entrySet(), Map.Entry.comparingByValue())
                .getKey();
        return Optional.of("Nearly all of its latest records are rejects (" + Words.number(streak.rejects())
                + "), most often for this reason: " + commonest
                + ". The last " + Words.count(counts.records(), "record")
                + " are not committed. `weir doctor` shows examples. Correct the pipeline file and start the job again, or run `weir accept` with --table "
                + table.name() + " to store them as rejects.");
    }
}
