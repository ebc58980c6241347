package dev.weir.ledger.replace;

/** A replacement has to wait, for a grace period, a commit or another compactor. This is not a failure. */
public final class Deferred extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient Outcome outcome;

    public Deferred(Outcome waiting) {
        super(waiting.detail(), null, false, false);
        this.outcome = waiting;
    }

    public Outcome outcome() {
        return outcome;
    }
}
