package dev.weir.ledger.replace;


/** A replacement cannot go on now. Nothing is wrong with it. */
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
