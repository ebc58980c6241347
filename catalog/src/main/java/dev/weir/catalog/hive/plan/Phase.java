package dev.weir.catalog.hive.plan;

import java.util.Locale;

/** How far a plan has come. A phase is recorded before its work, except AWAY and HOME, which follow a change of location. */
public enum Phase {
    /** The partition is claimed and its inputs are being merged. */
    MERGE,
    /** The outputs are recorded. The detour is being filled, and readers sent there. */
    OUT,
    /** Readers have been sent to the detour. Queries that listed home are finishing. */
    AWAY,
    /** The outputs are being put home. Every input is still there. */
    BACK,
    /** Every output is home. The inputs are being deleted, and readers sent home. */
    REPLACED,
    /** Readers have been sent home. Queries that listed the detour are finishing. */
    HOME,
    CLOSED,
    /** Another writer replaced or dropped the partition meanwhile. */
    ABANDONED;

    public boolean isOver() {
        return this == CLOSED || this == ABANDONED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
