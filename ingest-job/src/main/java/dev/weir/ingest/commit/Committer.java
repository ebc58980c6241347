package dev.weir.ingest.commit;

import static java.util.stream.Collectors.toMap;

import dev.weir.ingest.write.WriteResult;
import dev.weir.ledger.Cursor;
import dev.weir.ledger.DataFile;
import dev.weir.ledger.Entry;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Position;
import dev.weir.ledger.Range;
import dev.weir.ledger.Run;
import dev.weir.ledger.TableState;
import dev.weir.ledger.seal.KafkaView;
import dev.weir.ledger.seal.Sealer;
import dev.weir.ledger.table.EndOfRun;
import dev.weir.ledger.table.Ownership;
import dev.weir.ledger.table.Table;
import dev.weir.ledger.table.Transaction;
import dev.weir.model.Counts;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns one table's deliveries into ledger entries. There is one for each table, whatever the parallelism. */
public final class Committer {
    private final Table table;
    private final Run run;
    private final InstantSource clock;
    private final Ledger ledger;
    private final Transaction transaction;
    private final Sealer sealer;
    private final List<WriteResult> pending = new ArrayList<>();

    public Committer(Table table, Run run, InstantSource clock) throws IOException {
        this.table = table;
        this.run = run;
        this.clock = clock;
        this.ledger = Ledger.load(table.storage(), table.directory());
        this.transaction = new Transaction(table, ledger);
        this.sealer = new Sealer(table.spec());
    }

    public TableSpec spec() {
        return table.spec();
    }

    /** Each writer's deliveries must come in the order in which it made them. */
    public void accept(WriteResult delivery) {
        pending.add(delivery);
    }

    public boolean hasPending() {
        return !pending.isEmpty();
    }

    /** What the run has committed to the table, in all its attempts. */
    public Counts committed() {
        return ledger.state().statistics().ofRun();
    }

    /** The next offset to read in each Kafka partition of the table's topics. */
    public Map<KafkaPartition, Long> committedOffsets() {
        return ledger.state().cursors().values().stream()
                .map(Cursor::position)
                .filter(position -> spec().topics().includes(position.topic()))
                .collect(toMap(Position::source, Position::offset));
    }

    /**
     * Commits what has been delivered and seals what is complete. After an exception, this committer is spent and the
     * job must start again from the ledger.
     *
     * @param kafka taken after the last delivery came, so that it shows whether those records were of the right topic
     * @return the entry, unless there was nothing to record
     * @throws EndOfRun if a newer run has the table
     */
    public Optional<Entry.Commit> commit(KafkaView kafka) throws IOException {
        Optional<Entry> entry = transaction.append(state -> decide(state, kafka));
        if (entry.filter(Entry.Pause.class::isInstance).isPresent()) {
            // The job starts again, so that its readers let go of the table, and then cannot open it.
            discard(delivery -> true);
            throw WeirException.data("Table " + spec().name() + " must pause.");
        }
        if (entry.isPresent()) {
            pending.clear();
        }
        return entry.map(Entry.Commit.class::cast);
    }

    private Optional<Entry> decide(TableState state, KafkaView kafka) throws IOException {
        Entry.Open opening =
                state.opening().orElseThrow(() -> new Ownership(table).ledgerIsGone("this run has opened it"));
        if (!opening.run().id().equals(run.id())) {
            discard(delivery -> true);
            throw EndOfRun.superseded(spec().name(), opening.run());
        }
        // The offsets of an older epoch are being read again.
        discard(delivery -> delivery.epoch() != opening.number());
        if (pending.isEmpty() || !isSameTopics(kafka)) {
            return Optional.empty();
        }
        Optional<Entry.Commit> commit = draft(opening.number(), kafka);
        if (commit.isEmpty()) {
            pending.clear();
        }
        return commit.map(drafted -> RejectGuard.objection(spec(), state, drafted)
                .<Entry>map(reason -> new Entry.Pause(drafted.number(), drafted.time(), reason))
                .orElse(drafted));
    }

    private void discard(Predicate<WriteResult> isVoid) throws IOException {
        for (WriteResult delivery : pending.stream().filter(isVoid).toList()) {
            table.storage().deleteAll(table.layout().unpublished(delivery.files(), delivery.rejectFiles()));
        }
        pending.removeIf(isVoid);
    }

    /** Deliveries are held back while a topic's id differs from the ledger's: Kafka's answer was stale, or the table is about to pause. */
    private boolean isSameTopics(KafkaView kafka) {
        return ledger.state().opening().orElseThrow().positions().stream().allMatch(kafka::hasTopicOf);
    }

    private Optional<Entry.Commit> draft(long epoch, KafkaView kafka) {
        TableState state = ledger.state();
        Instant now = clock.instant();
        Map<KafkaPartition, Range> ranges = new TreeMap<>();
        List<DataFile> files = new ArrayList<>();
        List<DataFile> rejectFiles = new ArrayList<>();
        Map<String, Long> unknownKeys = new TreeMap<>();
        Map<String, Long> rejectReasons = new TreeMap<>();
        for (WriteResult delivery : pending) {
            delivery.ranges().forEach(range -> ranges.merge(range.source(), range, Range::then));
            files.addAll(delivery.files());
            rejectFiles.addAll(delivery.rejectFiles());
            delivery.unknownKeys().forEach((key, count) -> unknownKeys.merge(key, count, Long::sum));
            delivery.rejectReasons().forEach((reason, count) -> rejectReasons.merge(reason, count, Long::sum));
        }
        Map<KafkaPartition, Cursor> cursors = new HashMap<>(state.cursors());
        ranges.forEach((source, range) -> cursors.put(
                source, cursors.getOrDefault(source, Cursor.before(range, now)).after(range, now)));
        ranges.values()
                .removeIf(range -> range.from() == range.to() && state.cursors().containsKey(range.source()));
        checkRows(
                files,
                ranges.values().stream()
                        .mapToLong(range -> range.counts().rows())
                        .sum());
        checkRows(
                rejectFiles,
                ranges.values().stream()
                        .mapToLong(range -> range.counts().rejects())
                        .sum());

        Sealer.Verdict verdict = sealer.judge(state, cursors, files, kafka);
        if (ranges.isEmpty() && !verdict.isNews()) {
            return Optional.empty();
        }
        return Optional.of(new Entry.Commit(
                state.head() + 1,
                now,
                epoch,
                List.copyOf(ranges.values()),
                files,
                rejectFiles,
                verdict.seals(),
                verdict.through(),
                unknownKeys,
                rejectReasons,
                emptyColumns()));
    }

    /** The columns that are NULL in every pending row. Null if there are no rows. */
    private @Nullable List<String> emptyColumns() {
        return pending.stream()
                .filter(delivery -> !delivery.files().isEmpty())
                .map(WriteResult::emptyColumns)
                .filter(Objects::nonNull)
                .reduce((first, second) ->
                        first.stream().filter(second::contains).toList())
                .orElse(null);
    }

    /** Records were counted as they were read, and rows as they were written. A difference must never be committed. */
    private static void checkRows(List<DataFile> files, long counted) {
        long written = files.stream().mapToLong(DataFile::rows).sum();
        if (written != counted) {
            throw new IllegalStateException("the files hold " + written + " rows, but " + counted + " were counted");
        }
    }
}
