package dev.weir.ledger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.weir.model.Counts;
import dev.weir.storage.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One step in a table's history. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Entry.Open.class, name = "open"),
    @JsonSubTypes.Type(value = Entry.Commit.class, name = "commit"),
    @JsonSubTypes.Type(value = Entry.Insert.class, name = "insert"),
    @JsonSubTypes.Type(value = Entry.Accept.class, name = "accept"),
    @JsonSubTypes.Type(value = Entry.Replay.class, name = "replay"),
    @JsonSubTypes.Type(value = Entry.Pause.class, name = "pause"),
    @JsonSubTypes.Type(value = Entry.Recover.class, name = "recover")
})
public sealed interface Entry extends Json.Versioned {
    /** From 1, with no gaps. */
    long number();

    Instant time();

    @Override
    default int formatVersion() {
        return 1;
    }

    /** What it adds to the table's totals. */
    default Counts added() {
        return Counts.NONE;
    }

    default List<DataFile> rejectFiles() {
        return List.of();
    }

    /** The files of rejects that it does away with. */
    default List<DataFile> replayed() {
        return List.of();
    }

    /** The files of rows that it names. */
    default List<DataFile> files() {
        return List.of();
    }

    /**
     * An attempt of a run takes the table over. Its number is the epoch, and commits of older epochs are void.
     *
     * @param inherited in a table's first entry, the files that were there before, by partition
     * @param stagedFrom only for a SQL job, whose writers do not wait to learn the epoch: the least that they may use
     * @param table the name of the table that the ledger belongs to; null from a job that knows it only by its path
     * @param start the pipeline file's {@code start} as it was when it last took effect
     * @param identified the topics that had no id when they were last read, and have one in {@code positions}
     */
    record Open(
            long number,
            Instant time,
            String ledgerId,
            Run run,
            Layout layout,
            List<Position> positions,
            Map<String, FileSet> inherited,
            @Nullable Long stagedFrom,
            @Nullable String table,
            @Nullable String start,
            @Nullable List<String> identified)
            implements Entry {
        @Override
        public int formatVersion() {
            return identified == null ? 1 : 2;
        }

        /** Staged files of earlier epochs are void. */
        public long firstLiveEpoch() {
            return requireNonNullElse(stagedFrom, number);
        }
    }

    /**
     * Rows of a SQL job became files, or its partitions were judged complete.
     *
     * @param batch the id under which the job's checkpoints know the files; null where it only seals
     * @param seals by partition
     * @param isMarked whether the sealed partitions that it touches get a {@code _SUCCESS}
     */
    record Insert(
            long number,
            Instant time,
            @Nullable String batch,
            boolean isFinal,
            List<DataFile> files,
            List<DataFile> rejectFiles,
            Map<String, Long> rejectReasons,
            Map<String, Seal.By> seals,
            boolean isMarked)
            implements Entry {
        @Override
        public Counts added() {
            long rows = files.stream().mapToLong(DataFile::rows).sum();
            long rejects = rejectFiles.stream().mapToLong(DataFile::rows).sum();
            return new Counts(rows + rejects, rows, rejects, 0);
        }
    }

    /**
     * Records became files. Writing this is the commit point; all that follows can be done again from it.
     *
     * @param sealedThrough the event time through which periods were judged complete, where this entry moved it
     * @param unknownKeys how many times each key that no column has was seen
     * @param emptyColumns those that are NULL in all of its rows; null if it has no rows
     */
    record Commit(
            long number,
            Instant time,
            long epoch,
            List<Range> ranges,
            List<DataFile> files,
            List<DataFile> rejectFiles,
            List<Seal> seals,
            @Nullable Instant sealedThrough,
            Map<String, Long> unknownKeys,
            Map<String, Long> rejectReasons,
            @Nullable List<String> emptyColumns)
            implements Entry {
        @Override
        public Counts added() {
            return ranges.stream().map(Range::counts).reduce(Counts.NONE, Counts::plus);
        }
    }

    /**
     * Files of rejects were read again, and are replaced by files of rows and of the rejects that remain. It changes no epoch.
     *
     * @param counts what became of the records of the files that were {@code replayed}
     */
    record Replay(
            long number,
            Instant time,
            List<DataFile> replayed,
            Counts counts,
            List<DataFile> files,
            List<DataFile> rejectFiles)
            implements Entry {
        /** Its records were counted as rejects before. */
        @Override
        public Counts added() {
            return counts.minus(new Counts(counts.records(), 0, counts.records(), 0));
        }
    }

    /** The run that has the table will commit no more to it, unless an operator accepts the reason. */
    record Pause(long number, Instant time, String reason) implements Entry {}

    /**
     * An operator says that what has happened outside Weir is meant. It changes no epoch. See {@link AcceptedChanges}.
     *
     * @param rejectDays by partition of the rejects table, the files that were found less those that were expected
     * @param table the table's new name, if it has one
     */
    record Accept(
            long number,
            Instant time,
            @Nullable String note,
            List<Gap> gaps,
            List<RecountedPartition> partitions,
            Map<String, FileSet> rejectDays,
            List<String> unmarked,
            List<String> dropped,
            @Nullable String table)
            implements Entry {}

    /**
     * The ledger was restored from a backup, and this stands in for the entries that the backup lacks. It takes their
     * offsets and totals from {@link LedgerHead}, and their files from storage.
     *
     * @param through the number that the last lost entry had
     * @param rejectDays as in {@link Accept}
     */
    record Recover(
            long number,
            Instant time,
            @Nullable String note,
            long through,
            List<Cursor> cursors,
            Counts totals,
            long replayedRejects,
            @Nullable LastBatch lastBatch,
            List<RecountedPartition> partitions,
            Map<String, FileSet> rejectDays)
            implements Entry {
        @Override
        public int formatVersion() {
            return 2;
        }
    }
}
