package dev.weir.ingest.commit;

import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.Layout;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.Position;
import dev.weir.catalog.ledger.Run;
import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.table.LostEntries;
import dev.weir.catalog.table.Neighbours;
import dev.weir.catalog.table.Ownership;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Staging;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The steps by which any job, of a pipeline or of SQL, makes a table its own. */
public final class Takeover {
    private final Destination destination;
    private final TableSpec spec;
    private final Run run;
    private final InstantSource clock;
    private final Registration registration;
    private final Ownership ownership;
    private final Ledger ledger;
    private final LedgerWriter writer;
    private long checkedHead;

    /** Reads the ledger, and refuses a table that this run cannot write. It writes nothing. */
    public Takeover(Destination destination, Run run, InstantSource clock) throws IOException {
        this.destination = destination;
        this.spec = destination.spec();
        this.run = run;
        this.clock = clock;
        this.registration = new Registration(destination);
        this.ownership = new Ownership(destination.open());
        this.ledger = Ledger.load(destination.storage(), destination.directory());
        this.writer = new LedgerWriter(destination, ledger);
        try {
            check();
        } catch (WeirException refusal) {
            // The files of another copy's first run, begun just now, look like another writer's.
            if (ledger.state().head() > 0 || !ledger.catchUp()) {
                throw refusal;
            }
            check();
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    public LedgerWriter writer() {
        return writer;
    }

    /**
     * Creates the table if need be, finishes what the last writer left, and appends the entry that is decided on. Where
     * that is an {@link #opening}, it then sweeps what earlier epochs left in staging.
     */
    public <E extends Entry> Optional<E> append(LedgerWriter.Decision<E> decision) throws IOException {
        new LostEntries(destination.open()).checkBeforeWriting(ledger);
        registration.createTables();
        Optional<E> entry = writer.append(state -> {
            // Only an opening changes what was checked.
            while (state.opening().filter(last -> last.number() > checkedHead).isPresent()) {
                check();
                writer.settle();
            }
            return decision.on(state);
        });
        if (entry.orElse(null) instanceof Entry.Open opening) {
            registration.claim(opening.ledgerId(), ledger.state());
            new Staging(destination.storage(), destination.directory())
                    .sweepBefore(opening.firstLiveEpoch(), clock.instant());
        }
        return entry;
    }

    /**
     * The entry that begins an epoch. Call it from within {@link #append}.
     *
     * @param start see {@link Entry.Open}, for {@code stagedFrom} too
     */
    public Entry.Open opening(List<Position> positions, @Nullable String start, @Nullable Long stagedFrom)
            throws IOException {
        TableState state = ledger.state();
        // Before the entry, so that a crash halfway leaves it to be done again.
        if (destination.metastore().isPresent()
                && state.opening()
                        .filter(last ->
                                !last.layout().columns().equals(Layout.of(spec).columns()))
                        .isPresent()) {
            Widening.widen(destination, destination.metastore().get());
        }
        List<String> identified = positions.stream()
                .filter(position -> Optional.ofNullable(state.cursors().get(position.source()))
                        .filter(known -> !known.position().topicId().equals(position.topicId()))
                        .isPresent())
                .map(Position::topic)
                .distinct()
                .toList();
        return new Entry.Open(
                state.head() + 1,
                clock.instant(),
                state.opening().map(Entry.Open::ledgerId).orElseGet(() -> UUID.randomUUID()
                        .toString()),
                run,
                Layout.of(spec),
                positions,
                state.head() == 0 ? FirstRun.inherited(destination, ledger) : Map.of(),
                stagedFrom,
                ownership.nameToRecord().orElse(null),
                start,
                identified.isEmpty() ? null : identified);
    }

    private void check() throws IOException {
        destination.open().check(ledger);
        TableState state = ledger.state();
        refuseIfSuperseded(state);
        Optional<Entry.Open> opening = state.opening();
        if (opening.filter(last -> (last.stagedFrom() != null) != spec.isWrittenBySql())
                .isPresent()) {
            throw WeirException.usage(
                    "Table " + spec.name() + " is written by " + (spec.isWrittenBySql() ? "a pipeline" : "a SQL job")
                            + ", and the two cannot share a table. Write a new one.");
        }
        if (opening.isPresent() && !state.isEmpty()) {
            opening.get().layout().compareWith(Layout.of(spec)).refuseAny(spec.name());
        }
        registration.check(state);
        if (opening.isEmpty()) {
            new Neighbours(destination.open()).check();
            FirstRun.check(destination);
        } else {
            ownership.checkProperties(state);
        }
        checkedHead = state.head();
    }

    /**
     * The ledger remembers the runs that it has replaced. Start times settle the rest: two copies that start together
     * might otherwise each take some tables from the other, and both stop.
     */
    private void refuseIfSuperseded(TableState state) {
        Run holder = state.opening().map(Entry.Open::run).orElse(run);
        boolean startedSince = holder.startedAt().isAfter(run.startedAt())
                && !holder.startedAt().isAfter(clock.instant());
        if (!holder.id().equals(run.id()) && (state.hasReplaced(run) || startedSince)) {
            throw EndOfRun.superseded(spec.name(), holder);
        }
    }
}
