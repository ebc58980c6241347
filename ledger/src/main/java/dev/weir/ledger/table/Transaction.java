package dev.weir.ledger.table;

import dev.weir.ledger.Entry;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.LedgerHead;
import dev.weir.ledger.TableState;
import java.io.IOException;
import java.util.Optional;

/**
 * The one way to write a ledger entry. Whoever writes entry n+1 first finishes entry n, and decides on the very state
 * that its entry follows. So a writer that was paused, at any point, sees every entry that was written meanwhile, or
 * loses the put-if-absent and decides again.
 */
public final class Transaction {
    /** Makes the next entry, numbered {@code state.head() + 1}, or none. It may be asked more than once. */
    public interface Decision<E extends Entry> {
        Optional<E> on(TableState state) throws IOException;
    }

    private final Table table;
    private final Ledger ledger;
    private long finished;

    public Transaction(Table table, Ledger ledger) {
        this.table = table;
        this.ledger = ledger;
    }

    /** For a ledger that has lost its last entries. The one that it ends with was finished before those were written. */
    public static Transaction afterLostEntries(Table table, Ledger ledger) {
        Transaction transaction = new Transaction(table, ledger);
        transaction.finished = ledger.state().head();
        return transaction;
    }

    /** Reads what others have appended, and finishes the last entry. */
    public TableState catchUpAndPublish() throws IOException {
        ledger.catchUp();
        finishLastEntry();
        return ledger.state();
    }

    /** Appends the entry that is decided on, if any, and finishes it. */
    public <E extends Entry> Optional<E> append(Decision<E> decision) throws IOException {
        while (true) {
            Optional<E> entry = decision.on(catchUpAndPublish());
            if (entry.isEmpty() || ledger.append(entry.get())) {
                finishLastEntry();
                return entry;
            }
        }
    }

    /** Repeats until the head stands still, as a writer that was paused may have put old signals over newer ones. */
    private void finishLastEntry() throws IOException {
        long since = ledger.state().head();
        while (finished < ledger.state().head()) {
            new LostEntries(table).check(ledger);
            LedgerHead.write(table.storage(), table.directory(), ledger);
            table.format().publish(table, ledger, since);
            finished = ledger.state().head();
            ledger.catchUp();
        }
    }
}
