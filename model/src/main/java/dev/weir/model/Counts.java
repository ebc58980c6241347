package dev.weir.model;

/** How many records became rows, rejects and skips. The three always add up to {@code records}. */
public record Counts(long records, long rows, long rejects, long skips) {
    public static final Counts NONE = new Counts(0, 0, 0, 0);

    /** The most unknown keys, or reasons for rejects, that are counted by name, so that ids used as keys cannot swell the ledger. */
    public static final int MAX_NAMES = 100;

    public Counts {
        if (records != rows + rejects + skips) {
            throw new IllegalArgumentException(
                    records + " records are not " + rows + " rows, " + rejects + " rejects and " + skips + " skips");
        }
    }

    public Counts plus(Counts other) {
        return new Counts(records + other.records, rows + other.rows, rejects + other.rejects, skips + other.skips);
    }

    public Counts minus(Counts other) {
        return new Counts(records - other.records, rows - other.rows, rejects - other.rejects, skips - other.skips);
    }
}
