package dev.weir.ingest.commit;

import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.TableState;
import java.io.IOException;
import java.util.Optional;

/**
 * The one way to write a ledger entry. Whoever writes entry n+1 first finishes entry n, and decides on the very state
 * that its entry follows. So a writer that was paused, at any point, sees every entry that was written meanwhile, or
 * loses the put-if-absent and decides again.
 */
public final class LedgerWriter {
    /** Makes the next entry, numbered {@code state.head() + 1}, or none. It may be asked more than once. */
    public interface Decision<E extends Entry> {
        Optional<E> on(TableState state) throws IOException;
    }

    private final Ledger ledger;
    private final Publisher publisher;

    public LedgerWriter(Destination destination, Ledger ledger) {
        this.ledger = ledger;
        this.publisher = new Publisher(destination, ledger);
    }

    /** Reads what others have appended, and finishes the last entry. */
    public TableState settle() throws IOException {
        ledger.catchUp();
        publisher.finishHead();
        return ledger.state();
    }

    /** Appends the entry that is decided on, if any, and finishes it. */
    public <E extends Entry> Optional<E> append(Decision<E> decision) throws IOException {
        return appendNext(state -> {
            publisher.finishHead();
            return decision.on(state);
        });
    }

    /** For a ledger that has lost its last entries. The one that it ends with was finished before those were written. */
    public Optional<Entry.Recover> recover(Decision<Entry.Recover> decision) throws IOException {
        return appendNext(decision);
    }

    private <E extends Entry> Optional<E> appendNext(Decision<E> decision) throws IOException {
        while (true) {
            ledger.catchUp();
            Optional<E> entry = decision.on(ledger.state());
            if (entry.isEmpty()) {
                return entry;
            }
            if (ledger.append(entry.get())) {
                publisher.finishHead();
                return entry;
            }
        }
    }
}
