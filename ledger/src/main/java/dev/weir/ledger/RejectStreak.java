package dev.weir.ledger;

import dev.weir.model.Counts;

/**
 * Counts the rejects of consecutive commits that were at least 95% rejects. That tells a misconfigured table from a few
 * bad records, however slowly they come.
 *
 * @param isAccepted whether an operator has confirmed this streak with {@code weir accept}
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
