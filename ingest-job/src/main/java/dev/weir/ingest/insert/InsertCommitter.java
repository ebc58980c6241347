package dev.weir.ingest.insert;

import static java.util.Objects.requireNonNull;

import dev.weir.ingest.write.WriteResult;
import dev.weir.ledger.Entry;
import dev.weir.ledger.LastBatch;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Run;
import dev.weir.ledger.Seal;
import dev.weir.ledger.TableState;
import dev.weir.ledger.Tally;
import dev.weir.ledger.table.EndOfRun;
import dev.weir.ledger.table.Table;
import dev.weir.ledger.table.Takeover;
import dev.weir.ledger.table.Transaction;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/** Turns a SQL job's deliveries into ledger entries. After an exception it is spent. */
public final class InsertCommitter {
    private final Table table;
    private final Run run;
    private final CommitPolicy terms;
    private final InstantSource clock;
    private final List<WriteResult> delivered = new ArrayList<>();
    private final NavigableMap<Long, Batch> pending = new TreeMap<>();
    private final Map<String, Instant> firstSeen = new TreeMap<>();
    private final Transaction transaction;
    private final Entry.Open opening;
    private Optional<LastBatch> last = Optional.empty();

    /**
     * Commits what was restored, and only then opens an epoch, which sweeps staging.
     *
     * @param writersEpoch the same in every attempt of a run
     */
    public InsertCommitter(
            Table table,
            Run run,
            long writersEpoch,
            CommitPolicy terms,
            Optional<CommitterState> restored,
            InstantSource clock)
            throws IOException {
        this.table = table;
        this.run = run;
        this.terms = terms;
        this.clock = clock;
        restored.ifPresent(saved -> firstSeen.putAll(saved.firstSeen()));
        Takeover takeover = new Takeover(table, run, clock);
        this.transaction = takeover.transaction();
        this.opening = takeOver(takeover, restored, writersEpoch);
    }

    /**
     * The epoch under which the writers of a run that is planned now name their files. They cannot wait for the
     * committer, which in a batch job starts after them, so its opening spares all files from this number on.
     */
    public static long writersEpoch(Ledger ledger) {
        return ledger.state().head() + 1;
    }

    public void accept(WriteResult delivery) {

        delivered.add(delivery);
    }

    /** Makes a batch of what has been delivered, and returns all that the checkpoint must keep. */
    public CommitterState snapshot(long checkpoint, long watermark, boolean isFinal) {
        pending.put(checkpoint, new Batch(UUID.randomUUID().toString(), List.copyOf(delivered), watermark, isFinal));
        delivered.clear();
        return new CommitterState(
                opening.ledgerId(),
                last.map(LastBatch::id).orElse(null),
                List.copyOf(pending.values()),
                Map.copyOf(firstSeen));
    }

    /** Commits the batches up to a checkpoint that has completed. */
    public void complete(long checkpoint) throws IOException {
        while (!pending.isEmpty() && pending.firstKey() <= checkpoint) {
            commit(requireNonNull(pending.pollFirstEntry()).getValue());
        }
    }

    /** Commits all of a batch job, which has no checkpoints. A second attempt of the same run commits nothing. */
    public void completeRun() throws IOException {
        if (last.filter(batch -> batch.id().equals(run.id())).isEmpty()) {
            commit(new Batch(run.id(), delivered, Long.MIN_VALUE, true));
        }
    }

    private Entry.Open takeOver(Takeover takeover, Optional<CommitterState> restored, long writersEpoch)
            throws IOException {
        while (true) {
            if (takeover.append(state -> resume(takeover, restored, writersEpoch))
                            .orElse(null)
                    instanceof Entry.Open opened) {
                return opened;
            }
        }
    }

    /** The next restored batch or, when none is left, the opening. Nothing if the ledger must be looked at again. */
    private Optional<Entry> resume(Takeover takeover, Optional<CommitterState> restored, long writersEpoch)
            throws IOException {
        TableState state = takeover.ledger().state();
        state.opening().filter(other -> other.firstLiveEpoch() > writersEpoch).ifPresent(newer -> {
            throw EndOfRun.superseded(table.spec().name(), newer.run());
        });
        List<Batch> due;
        try {
            due = new RestoreCheck(table, state, terms).due(restored);
        } catch (WeirException refusal) {
            // An earlier attempt may have just published the files that seem to be gone.
            if (takeover.ledger().catchUp()) {
                return Optional.empty();
            }
            throw refusal;
        }
        last = state.lastBatch();
        return Optional.of(
                due.isEmpty()
                        ? takeover.opening(List.of(), null, writersEpoch)
                        : draft(state, due.get(0)).orElseThrow());
    }

    private void commit(Batch batch) throws IOException {
        Optional<Entry.Insert> entry = transaction.append(state -> {
            refuseIfReplaced(state);
            return draft(state, batch);
        });
        if (batch.matters()) {
            last = Optional.of(new LastBatch(batch.id(), entry.orElseThrow().number(), batch.isFinal()));
        }
    }

    /** Another attempt shows itself by its opening or, before that, by committing what it restored. */
    private void refuseIfReplaced(TableState state) {
        Entry.Open current = state.opening().orElseThrow();
        if (!current.run().id().equals(run.id())) {
            throw EndOfRun.superseded(table.spec().name(), current.run());
        }
        if (current.number() != opening.number() || !state.lastBatch().equals(last)) {
            throw WeirException.unavailable(
                    "Another attempt has written table " + table.spec().name() + ".", null);
        }
    }

    private Optional<Entry.Insert> draft(TableState state, Batch batch) {
        Instant now = clock.instant();
        Set<String> open = new TreeSet<>(state.partitions().keySet());
        batch.files().forEach(file -> open.add(file.partition()));
        open.removeIf(partition -> partition.isEmpty()
                || Optional.ofNullable(state.partitions().get(partition))
                        .filter(Tally::isSealed)
                        .isPresent());
        firstSeen.keySet().retainAll(open);
        Map<String, Seal.By> seals = new TreeMap<>();
        for (String partition : open) {
            Duration age = Duration.between(firstSeen.computeIfAbsent(partition, first -> now), now);
            (batch.isFinal() ? Optional.of(Seal.By.END) : terms.trigger().judge(partition, age, batch.watermark()))
                    .ifPresent(by -> seals.put(partition, by));
        }
        if (!batch.matters() && seals.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Entry.Insert(
                state.head() + 1,
                now,
                batch.matters() ? batch.id() : null,
                batch.isFinal(),
                batch.files(),
                batch.rejectFiles(),
                batch.rejectReasons(),
                seals,
                terms.isMarked()));
    }
}
