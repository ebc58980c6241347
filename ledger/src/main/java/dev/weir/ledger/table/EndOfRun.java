package dev.weir.ledger.table;

import dev.weir.ledger.Run;
import dev.weir.model.WeirException;
import dev.weir.model.schema.TableName;

/** A failure after which the run must exit, and not restart. Most often a newer run has fenced it off. */
public final class EndOfRun extends WeirException {
    private static final long serialVersionUID = 1L;

    public EndOfRun(String message) {
        super(Kind.UNAVAILABLE, message, null);
    }

    public static EndOfRun superseded(TableName table, Run newer) {
        return new EndOfRun("A newer copy of the job has taken over table " + table + " (" + newer
                + "), so this one stops for good. No row is lost or repeated. Run one copy of a pipeline at a time.");
    }
}
