package dev.weir.ledger;

import dev.weir.model.Counts;

/**
 * The latest commits, as far back as nearly all their records were rejects. It tells a wholly wrong topic from a few
 * bad records, however slowly they come.
 *
 * @param isAccepted whether an operator has said that this one is meant
 */
public record RejectStreak(long rejects, boolean isAccepted) {
    static final RejectStreak NONE = new RejectStreak(0, false);

    private static final long MANY = 1000;
    private static final long REJECTS_PER_ROW = 19;

    public RejectStreak after(Counts commit) {
        return commit.rejects() >= REJECTS_PER_ROW * commit.rows()
                ? new RejectStreak(rejects + commit.rejects(), isAccepted)
                : NONE;
    }

    public boolean isAlarming() {
        return rejects >= MANY && !isAccepted;
    }
}
