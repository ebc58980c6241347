package dev.weir.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Counts;
import dev.weir.model.KafkaPartition;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a ledger's entries add up to. Only {@link Ledger} changes it. */
public final class TableState {

    private static final int MAX_EARLIER_RUNS = 100;

    private final Deque<String> earlierRuns = new ArrayDeque<>();
    private final SortedMap<KafkaPartition, Cursor> cursors = new TreeMap<>();
    private final SortedMap<String, Tally> partitions = new TreeMap<>();
    private final NavigableMap<LocalDateTime, Tally> periods = new TreeMap<>();
    private final Map<LocalDateTime, Set<String>> partitionsByPeriod = new HashMap<>();
    private final NavigableSet<LocalDateTime> openPeriods = new TreeSet<>();
    private final SortedMap<String, Long> unknownKeys = new TreeMap<>();
    private final SortedMap<String, Long> rejectReasons = new TreeMap<>();
    private final SortedMap<String, FileSet> rejectDays = new TreeMap<>();
    private final AcceptedChanges outside;
    private long head;
    private Entry.@Nullable Open opening;
    private @Nullable Instant sealedThrough;
    private @Nullable Instant lastCommitAt;
    private Counts totals = Counts.NONE;
    private long lateRows;
    private RejectStreak streak = RejectStreak.NONE;
    private @Nullable String pause;
    private @Nullable LastBatch lastBatch;
    private @Nullable String owner;
    private Statistics statistics = Statistics.NONE;

    TableState() {
        outside = new AcceptedChanges();
    }

    TableState(Summary summary) {
        head = summary.head();
        opening = summary.opening();
        earlierRuns.addAll(summary.earlierRuns());
        summary.cursors().forEach(cursor -> cursors.put(cursor.position().source(), cursor));
        summary.partitions().forEach(this::putPartition);
        summary.periods().forEach(this::putPeriod);
        sealedThrough = summary.sealedThrough();
        lastCommitAt = summary.lastCommitAt();
        totals = summary.totals();
        lateRows = summary.lateRows();
        unknownKeys.putAll(summary.unknownKeys());
        rejectReasons.putAll(summary.rejectReasons());
        rejectDays.putAll(summary.rejectDays());
        outside = summary.outside();
        streak = summary.streak();
        pause = summary.pause();
        lastBatch = summary.lastBatch();
        owner = summary.owner();
        statistics = requireNonNullElse(summary.statistics(), Statistics.NONE);
    }

    /** The state of a table that Weir has never opened. */
    public static TableState empty() {
        return new TableState();
    }

    /** The number of the last entry; 0 for a table that Weir has never opened. */
    public long head() {
        return head;
    }

    /** The entry that began the current epoch. */
    public Optional<Entry.Open> opening() {
        return Optional.ofNullable(opening);
    }

    /** The name of the table that the ledger belongs to. One of release 0.1.0 has none until it is next opened. */
    public Optional<String> owner() {
        return Optional.ofNullable(owner);
    }

    public Statistics statistics() {
        return statistics;
    }

    /** The rows that the table holds: those that were committed, as accepted changes have left them. */
    public long rows() {
        return partitions.values().stream().mapToLong(Tally::rows).sum();
    }

    /** Whether a run once held the table and another has opened it since. */
    public boolean hasReplaced(Run run) {
        return earlierRuns.contains(run.id());
    }

    public SortedMap<KafkaPartition, Cursor> cursors() {
        return Collections.unmodifiableSortedMap(cursors);
    }

    /** The partitions that have rows. */
    public SortedMap<String, Tally> partitions() {
        return Collections.unmodifiableSortedMap(partitions);
    }

    public Set<String> partitionsOf(LocalDateTime period) {
        return Collections.unmodifiableSet(partitionsByPeriod.getOrDefault(period, Set.of()));
    }

    /** The periods that have rows or are sealed. */
    public NavigableMap<LocalDateTime, Tally> periods() {
        return Collections.unmodifiableNavigableMap(periods);
    }

    /** The periods that have rows and are not sealed. */
    public NavigableSet<LocalDateTime> openPeriods() {
        return Collections.unmodifiableNavigableSet(openPeriods);
    }

    public Optional<Instant> sealedThrough() {
        return Optional.ofNullable(sealedThrough);
    }

    public Optional<Instant> lastCommitAt() {
        return Optional.ofNullable(lastCommitAt);
    }

    public Counts totals() {
        return totals;
    }

    /** How many rows came for a period that was already sealed. */
    public long lateRows() {
        return lateRows;
    }

    public SortedMap<String, Long> unknownKeys() {
        return Collections.unmodifiableSortedMap(unknownKeys);
    }

    /** How many records were ever rejected for each reason, up to its first colon. */
    public SortedMap<String, Long> rejectReasons() {
        return Collections.unmodifiableSortedMap(rejectReasons);
    }

    /** The files of each partition of the rejects table, expired ones too. */
    public SortedMap<String, FileSet> rejectDays() {
        return Collections.unmodifiableSortedMap(rejectDays);
    }

    public RejectStreak streak() {
        return streak;
    }

    /** Why the run that has the table has paused it, if so. */
    public Optional<String> pause() {
        return Optional.ofNullable(pause);
    }

    public Optional<LastBatch> lastBatch() {
        return Optional.ofNullable(lastBatch);
    }

    /** Whether there are no files whose meaning a new layout could change. */
    public boolean isEmpty() {
        return partitions.isEmpty() && outside.inherited().isEmpty();
    }

    /** For reading only. */
    public AcceptedChanges acceptedChanges() {
        return outside;
    }

    /** The files that a partition would hold had it never been compacted. */
    public FileSet expectedFiles(String partition) {
        Tally tally = partitions.get(partition);
        return outside.inherited()
                .getOrDefault(partition, FileSet.NONE)
                .plus(tally == null ? FileSet.NONE : tally.contents());
    }

    /** Refuses an entry that must not be written next. */
    void checkNext(Entry entry) {
        if (entry.number() != head + 1) {
            throw new IllegalArgumentException("entry " + entry.number() + " cannot follow " + head);
        }
        if (entry instanceof Entry.Commit commit && (opening == null || commit.epoch() != opening.number())) {
            throw new IllegalArgumentException(
                    "entry " + entry.number() + " is of epoch " + commit.epoch() + ", which has ended");
        }
    }

    void apply(Entry entry) {
        if (entry instanceof Entry.Open open) {
            open(open);
        } else if (entry instanceof Entry.Commit commit) {
            commit(commit);
        } else if (entry instanceof Entry.Insert insert) {
            insert(insert);
        } else if (entry instanceof Entry.Accept accept) {
            accept(accept);
        } else if (entry instanceof Entry.Replay replay) {

            addFiles(replay);
        } else if (entry instanceof Entry.Pause paused) {
            pause = paused.reason();
        } else if (entry instanceof Entry.Recover recover) {
            recover(recover);
        }
        totals = totals.plus(entry.added());
        statistics = statistics.after(entry);
        head = entry.number();
    }

    Summary summary() {
        return new Summary(
                head,
                requireNonNull(opening),
                List.copyOf(earlierRuns),
                List.copyOf(cursors.values()),
                partitions,
                List.copyOf(periods.values()),
                sealedThrough,
                lastCommitAt,
                totals,
                lateRows,
                unknownKeys,
                rejectReasons,
                rejectDays,
                outside,
                streak,
                pause,
                lastBatch,
                owner,
                statistics);
    }

    private void open(Entry.Open open) {
        if (opening != null && !opening.run().id().equals(open.run().id())) {
            statistics = statistics.forNewRun();
            earlierRuns.addLast(opening.run().id());
            if (earlierRuns.size() > MAX_EARLIER_RUNS) {
                earlierRuns.removeFirst();
            }
        }
        opening = open;
        owner = open.table() == null ? owner : open.table();
        pause = null;
        outside.inherited().putAll(open.inherited());
        for (Position position : open.positions()) {
            cursors.merge(
                    position.source(),
                    new Cursor(position, null, open.time()),
                    (known, fresh) -> new Cursor(
                            known.position().withTopicId(position.topicId()), known.progress(), known.quietSince()));
        }
    }

    private void commit(Entry.Commit commit) {
        for (Range range : commit.ranges()) {
            Cursor cursor = cursors.getOrDefault(range.source(), Cursor.before(range, commit.time()));
            cursors.put(range.source(), cursor.after(range, commit.time()));
        }
        streak = streak.after(commit.added());
        addFiles(commit);
        commit.seals().forEach(seal -> seal(seal, commit));
        sealedThrough = Range.later(sealedThrough, commit.sealedThrough());
        lastCommitAt = commit.time();

        countByName(commit.unknownKeys(), unknownKeys);
        countByName(commit.rejectReasons(), rejectReasons);
    }

    private void insert(Entry.Insert insert) {

        addFiles(insert);
        List<DataFile> late = insert.files().stream()
                .filter(file -> requireNonNull(partitions.get(file.partition())).isSealed())
                .toList();
        lateRows += late.stream().mapToLong(DataFile::rows).sum();
        insert.seals()
                .forEach((partition, by) ->
                        partitions.computeIfPresent(partition, (name, tally) -> tally.seal(by, insert)));
        if (!insert.isMarked()) {
            outside.unmarked().addAll(insert.seals().keySet());
            late.forEach(file -> outside.unmarked().add(file.partition()));
        }
        if (insert.batch() != null) {
            lastBatch = new LastBatch(insert.batch(), insert.number(), insert.isFinal());
        }
        lastCommitAt = insert.time();
        countByName(insert.rejectReasons(), rejectReasons);
    }

    private void addFiles(Entry entry) {
        entry.files().forEach(file -> add(file, entry));
        entry.rejectFiles().forEach(file -> rejectDays.merge(file.partition(), file.asFileSet(), FileSet::plus));
        entry.replayed()
                .forEach(file ->
                        rejectDays.merge(file.partition(), FileSet.NONE.minus(file.asFileSet()), FileSet::plus));
    }

    private static void countByName(Map<String, Long> counts, Map<String, Long> totals) {
        counts.forEach((name, count) -> {
            if (totals.size() < Counts.MAX_NAMES || totals.containsKey(name)) {
                totals.merge(name, count, Long::sum);
            }
        });
    }

    private void accept(Entry.Accept accept) {
        owner = accept.table() == null ? owner : accept.table();
        if (pause != null) {
            streak = new RejectStreak(streak.rejects(), true);
            pause = null;
        }
        for (Gap gap : accept.gaps()) {
            Position next = gap.resumeAt();
            if (next == null) {
                cursors.keySet().removeIf(source -> source.topic().equals(gap.topic()));
                continue;
            }
            Cursor stopped = cursors.get(next.source());
            cursors.values()
                    .removeIf(cursor -> cursor.position().topic().equals(next.topic())
                            && !cursor.position().topicId().equals(next.topicId()));
            cursors.put(next.source(), new Cursor(next, stopped == null ? null : stopped.progress(), accept.time()));
        }
        accept.partitions().forEach(restated -> restate(restated, accept));
        accept.rejectDays().forEach((day, change) -> rejectDays.merge(day, change, FileSet::plus));
        outside.add(accept);
    }

    private void recover(Entry.Recover recover) {
        cursors.clear();
        recover.cursors().forEach(cursor -> cursors.put(cursor.position().source(), cursor));
        totals = recover.totals();
        lastBatch = recover.lastBatch();
        for (RecountedPartition restated : recover.partitions()) {
            adopt(restated.partition(), restated.period(), recover);
            restate(restated, recover);
        }
        recover.rejectDays().forEach((day, change) -> rejectDays.merge(day, change, FileSet::plus));
    }

    /** Its rows were counted in all its files, so none of them is set apart as inherited any more. */
    private void restate(RecountedPartition restated, Entry accept) {
        Tally tally = partitions.get(restated.partition());
        if (tally == null) {
            outside.inherited().merge(restated.partition(), restated.change(), FileSet::plus);
            return;
        }
        FileSet change = restated.change()
                .plus(requireNonNullElse(outside.inherited().remove(restated.partition()), FileSet.NONE));
        long addedRows = restated.rows() - tally.rows();
        putPartition(restated.partition(), tally.restate(change, addedRows, accept));
        if (tally.period() != null) {
            putPeriod(requireNonNull(periods.get(tally.period())).restate(change, addedRows, accept));
        }
    }

    private void add(DataFile file, Entry commit) {
        putPartition(
                file.partition(), adopt(file.partition(), file.period(), commit).plus(file, commit));
        if (file.period() != null) {
            Tally whole = requireNonNull(periods.get(file.period())).plus(file, commit);
            putPeriod(whole);
            lateRows += whole.isSealed() ? file.rows() : 0;
        }
    }

    /** Returns the tally of a partition that is about to get rows, which begins here if it is new. */
    private Tally adopt(String partition, @Nullable LocalDateTime period, Entry cause) {
        outside.revive(partition);
        Tally tally = partitions.getOrDefault(partition, Tally.empty(period));
        if (period != null) {
            Tally whole = periods.getOrDefault(period, Tally.empty(period));
            putPeriod(whole);
            // A partition that is new to a sealed period is sealed from the start.
            tally = whole.isSealed() && !tally.isSealed() ? tally.seal(requireNonNull(whole.sealedBy()), cause) : tally;
        }
        putPartition(partition, tally);
        return tally;
    }

    private void seal(Seal seal, Entry.Commit commit) {
        putPeriod(
                periods.getOrDefault(seal.period(), Tally.empty(seal.period())).seal(seal.by(), commit));
        for (String partition : partitionsOf(seal.period())) {
            partitions.computeIfPresent(partition, (name, tally) -> tally.seal(seal.by(), commit));
        }
    }

    private void putPartition(String name, Tally tally) {
        partitions.put(name, tally);
        if (tally.period() != null) {
            partitionsByPeriod
                    .computeIfAbsent(tally.period(), period -> new TreeSet<>())
                    .add(name);
        }
    }

    private void putPeriod(Tally tally) {
        LocalDateTime period = requireNonNull(tally.period());
        periods.put(period, tally);
        if (tally.isSealed()) {
            openPeriods.remove(period);
        } else {
            openPeriods.add(period);
        }
    }
}
