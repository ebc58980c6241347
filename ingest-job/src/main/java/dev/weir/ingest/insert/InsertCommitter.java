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

/** Turns a SQL job's {@link WriteResult}s into ledger entries. It must not be used again after an exception. */
public final class InsertCommitter {
    private final Table table;
    private final Run run;
    private final CommitPolicy policy;
    private final InstantSource clock;
    private final List<WriteResult> results = new ArrayList<>();
    private final NavigableMap<Long, Batch> pending = new TreeMap<>();
    private final Map<String, Instant> firstSeen = new TreeMap<>();
    private final Transaction transaction;
    private final Entry.Open opening;
    private Optional<LastBatch> lastBatch = Optional.empty();

    /**
     * Commits the restored batches before it opens an epoch, since opening deletes older epochs' unpublished files.
     *
     * @param writersEpoch the same in every attempt of a run
     */
    public InsertCommitter(
            Table table,
            Run run,
            long writersEpoch,
            CommitPolicy policy,
            Optional<CommitterState> restored,
            InstantSource clock)
            throws IOException {
        this.table = table;
        this.run = run;
        this.policy = policy;
        this.clock = clock;
        restored.ifPresent(checkpoint -> firstSeen.putAll(checkpoint.firstSeen()));
        Takeover takeover = new Takeover(table, run, clock);
        this.transaction = takeover.transaction();
        this.opening = takeOver(takeover, restored, writersEpoch);
    }

    /**
     * The epoch that a new run's writers put in their files' names. They cannot wait for the committer to open one, as
     * in a batch job it starts after them. So its opening entry keeps all files from this epoch on.
     */
    public static long writersEpoch(Ledger ledger) {
        return ledger.state().head() + 1;
    }

    public void accept(WriteResult result) {
        results.add(result);
    }

    /** Makes a batch of the results since the last checkpoint, and returns all that this checkpoint must keep. */
    public CommitterState snapshot(long checkpoint, long watermark, boolean isFinal) {
        pending.put(checkpoint, new Batch(UUID.randomUUID().toString(), List.copyOf(results), watermark, isFinal));
        results.clear();
        return new CommitterState(
                opening.ledgerId(),
                lastBatch.map(LastBatch::id).orElse(null),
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
        if (lastBatch.filter(batch -> batch.id().equals(run.id())).isEmpty()) {
            commit(new Batch(run.id(), results, Long.MIN_VALUE, true));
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

    /** The entry for the next restored batch or, when none is left, the opening entry. Empty means try again. */
    private Optional<Entry> resume(Takeover takeover, Optional<CommitterState> restored, long writersEpoch)
            throws IOException {
        TableState state = takeover.ledger().state();
        state.opening().filter(other -> other.firstLiveEpoch() > writersEpoch).ifPresent(newer -> {
            throw EndOfRun.superseded(table.name(), newer.run());
        });
        List<Batch> uncommitted;
        try {
            uncommitted = new RestoreCheck(table, state, policy).uncommitted(restored);
        } catch (WeirException refusal) {
            // An earlier attempt may have just published the files that seem to be gone.
            if (takeover.ledger().catchUp()) {
                return Optional.empty();
            }
            throw refusal;
        }
        lastBatch = state.lastBatch();
        return Optional.of(
                uncommitted.isEmpty()
                        ? takeover.opening(List.of(), null, writersEpoch)
                        : draft(state, uncommitted.get(0)).orElseThrow());
    }

    private void commit(Batch batch) throws IOException {
        Optional<Entry.Insert> entry = transaction.append(state -> {
            refuseIfReplaced(state);
            return draft(state, batch);
        });
        if (batch.mustBeRecorded()) {
            lastBatch =
                    Optional.of(new LastBatch(batch.id(), entry.orElseThrow().number(), batch.isFinal()));
        }
    }

    /** Fences this attempt off once another has opened an epoch or, before that, committed a restored batch. */
    private void refuseIfReplaced(TableState state) {
        Entry.Open current = state.opening().orElseThrow();
        if (!state.isHeldBy(run)) {
            throw EndOfRun.superseded(table.name(), current.run());
        }
        if (current.number() != opening.number() || !state.lastBatch().equals(lastBatch)) {
            throw WeirException.unavailable("Another attempt has written table " + table.name() + ".", null);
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
            (batch.isFinal() ? Optional.of(Seal.By.END) : policy.trigger().judge(partition, age, batch.watermark()))
                    .ifPresent(by -> seals.put(partition, by));
        }
        if (!batch.mustBeRecorded() && seals.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Entry.Insert(
                state.head() + 1,
                now,
                batch.mustBeRecorded() ? batch.id() : null,
                batch.isFinal(),
                batch.files(),
                batch.rejectFiles(),
                WriteResult.sum(batch.deliveries(), WriteResult::rejectReasons),
                seals,
                policy.isMarked()));
    }
}
