package dev.weir.protocol;

import static dev.weir.protocol.KeyedLake.LATEST;
import static dev.weir.protocol.KeyedLake.VERSIONED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.compaction.TableReport;
import dev.weir.ledger.key.Turn;
import dev.weir.ledger.replace.Outcome;
import dev.weir.ledger.table.TablePaused;
import dev.weir.model.KeyCounts;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table with a key, under crashes and beside compaction and other engines. */
class KeyFaultsTest {
    private static final String EAGER = "compaction: {min-files: 2}";
    private static final int KEYS = 8;

    @TempDir
    Path directory;

    private KeyedLake lake;
    private int round;

    @AfterEach
    void stop() throws IOException {
        lake.job.stop();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aCrashOrALostAnswerAtAnyCallOfACommitChangesNothing(int formatVersion) throws IOException {
        lake = new KeyedLake(directory, formatVersion, VERSIONED);
        sweep(formatVersion, formatVersion == 2 ? Faults::crashAt : Faults::loseAnswerAt);
    }

    /** The commit has found its rows in files that are then rewritten, so it must find them again. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aRewriteBeforeAnyCallOfACommitLeavesNoOldRow(int formatVersion) throws IOException {
        lake = new KeyedLake(directory, formatVersion, VERSIONED, EAGER);
        sweep(
                formatVersion + 2,
                call -> Faults.pauseAt(
                        call, formatVersion == 2 ? () -> lake.other().rewrite(file -> true) : lake::compact));
    }

    @Test
    void anEntryThatWasLeftUnpublishedIsFinishedAfterItsFilesWereRewrittenAndExpired() throws IOException {
        lake = new KeyedLake(directory, 2, VERSIONED);
        updateAll();
        lake.job.stop();
        lake.job = lake.world.startJob(Faults.crashBefore("^swapMetadata"));
        lake.put(0, "last", 99).delete(1);
        Faults.dying(lake::commit);

        lake.other().rewrite(file -> true);
        lake.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        lake.restartWithoutIndex();

        assertThat(lake.rows()).hasSize(KEYS - 1).startsWith("0=last", "2=round1");
        assertThat(lake.findings()).isEmpty();
    }

    @Test
    void anEntryWhoseListOfRemovedRowsIsGonePausesTheTable() throws IOException {
        lake = new KeyedLake(directory, 2, VERSIONED);
        updateAll();
        lake.job.stop();
        lake.job = lake.world.startJob(Faults.crashBefore("^swapMetadata"));
        Faults.dying(lake.put(0, "last", 99)::commit);

        lake.world.delete("../events_weir/keys");

        assertThatThrownBy(lake.world::startJob)
                .isInstanceOf(TablePaused.class)
                .hasMessageContaining(".removed is gone");
        lake.world.accept(Faults.none());
        assertThat(lake.restart().put(0, "again", 100).commit().rows())
                .hasSize(KEYS)
                .startsWith("0=again");
    }

    /** The job tries a commit before each of the compactor's calls to the catalog, and so overtakes it unless it gives way. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void compactionLandsWhileEveryCommitUpdatesRowsInItsInputs(int formatVersion) throws IOException {
        lake = new KeyedLake(directory, formatVersion, LATEST, EAGER);
        Map<Integer, String> expected = new TreeMap<>();
        for (int id = 100; id < 300; id++) {
            lake.put(id, "first");
            expected.put(id, "first");
            if (id % 100 == 99) {
                lake.commit();
            }
        }
        Faults.Step update = () -> {
            int id = 100 + 37 * ++round % 200;
            expected.put(id, "round" + round);
            lake.put(id, "round" + round).delete(id + 1).commit();
            expected.remove(id + 1);
        };

        TableReport report = lake.compact(Faults.beforeEachCall(update), update);

        assertThat(report.partitions()).extracting(Outcome::state).containsExactly(Outcome.State.COMPACTED);
        assertThat(lake.commit().rows())
                .isEqualTo(expected.entrySet().stream().map(Object::toString).toList());
        assertThat(lake.findings()).isEmpty();
    }

    @Test
    void compactionLandsThoughEveryKeyIsUpdatedMeanwhileAndBringsNoRowBack() throws IOException {
        lake = new KeyedLake(directory, 2, VERSIONED, EAGER);
        updateAll();
        lake.put(0, "other", 1).commit();

        for (int run = 0; run < 2; run++) {
            assertThat(lake.compact(Faults.none(), this::updateAll).partitions())
                    .extracting(Outcome::state)
                    .containsExactly(Outcome.State.COMPACTED);
            assertThat(lake.rows()).hasSize(KEYS).allMatch(row -> row.endsWith("round" + round));
        }
        lake.compact();
        assertThat(new IcebergQuery(lake.table()).tasks())
                .singleElement()
                .matches(task -> task.file().recordCount() == KEYS);
        assertThat(lake.findings()).isEmpty();
    }

    @Test
    void aTurnThatIsNeverEndedHoldsTheJobBackOnlyBriefly() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        Turn.ask(lake.world.storage(), lake.world.table.directory(), "a compactor that died");

        assertThat(lake.put(1, "a").commit().rows()).isEmpty();
        lake.world.pass(Turn.LONGEST);

        assertThat(lake.commit().rows()).containsExactly("1=a");
    }

    /** The first file is not small, and there are too few small ones, so only the deletes can cause a rewrite. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void deletesStayABoundedShareOfTheTableAndInFewFiles(int formatVersion) throws IOException {
        lake = new KeyedLake(directory, formatVersion, LATEST, "compaction: {target-size: 64KB}");
        Random random = new Random(formatVersion);
        IntStream.range(0, 500).forEach(id -> lake.put(id, new BigInteger(1000, random).toString(36)));
        for (int commit = 1; commit <= 30; commit++) {
            random.ints(15, 0, 500).forEach(id -> lake.put(id, "later"));
            lake.commit();
            if (commit % 10 == 0) {
                assertThat(lake.compact().partitions())
                        .extracting(Outcome::state)
                        .containsOnly(Outcome.State.COMPACTED);
                List<FileScanTask> tasks = new IcebergQuery(lake.table()).tasks();
                assertThat(tasks.stream()
                                .mapToLong(task -> task.file().recordCount())
                                .sum())
                        .isBetween(500L, 625L);
                assertThat(tasks).allMatch(task -> task.deletes().size() <= 1);
            }
        }
        assertThat(lake.rows()).hasSize(500);
        assertThat(lake.findings()).isEmpty();
    }

    @Test
    void deleteFilesAreMergedWhereNoDataFileNeedsRewriting() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        IntStream.range(0, 100).forEach(id -> lake.put(id, "first"));
        lake.commit();
        for (int id = 0; id < 8; id++) {
            lake.delete(id).commit();
        }

        assertThat(lake.compact().mergedDeleteFiles()).isEqualTo(8);

        assertThat(new IcebergQuery(lake.table()).tasks())
                .singleElement()
                .matches(task -> task.deletes().size() == 1);
        assertThat(lake.delete(8).commit().rows()).hasSize(91);
    }

    @Test
    void anIndexIsReadAgainOnlyIfItWasNotClosed() throws IOException {
        lake = new KeyedLake(directory, 2, VERSIONED);
        updateAll();
        lake.put(0, "second", 1).commit().job.stop();
        String firstFile = IcebergQuery.pathOf(lake.table()
                        .snapshots()
                        .iterator()
                        .next()
                        .addedDataFiles(lake.table().io())
                        .iterator()
                        .next())
                .getFileName()
                .toString();
        Path saved;
        try (Stream<Path> files = Files.walk(lake.world.indexes())) {
            saved = files.filter(file -> file.endsWith("index.json")).findAny().orElseThrow();
        }

        for (boolean wasClosed : List.of(true, false)) {
            lake.world.iceberg.opened.clear();
            lake.job = lake.world.startJob();
            lake.commit();

            assertThat(lake.world.iceberg.opened.stream().anyMatch(file -> file.endsWith(firstFile)))
                    .isEqualTo(!wasClosed);
            assertThat(saved.toFile().length()).as("what a kill would leave").isZero();
            lake.job.stop();
            Files.write(saved, new byte[0]);
        }
    }

    @Test
    void rowsThatARollbackBringsBackAreFoundByTheirKeys() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        lake.put(1, "a").put(2, "a").commit();
        long before = lake.table().currentSnapshot().snapshotId();
        lake.put(1, "b").commit().put(3, "a").commit();
        lake.table().manageSnapshots().rollbackTo(before).commit();
        lake.world.accept(Faults.none());

        assertThat(lake.restart().put(1, "c").commit().rows()).containsExactly("1=c", "2=a");
        assertThat(lake.findings()).isEmpty();
    }

    @Test
    void anotherEnginesDeleteIsAFindingUntilItIsAccepted() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        lake.put(1, "a").put(2, "a").commit();

        lake.other().delete("id", "1");

        assertThat(lake.findings()).singleElement().asString().contains("holds 1 row, but the ledger has 2");
        lake.world.accept(Faults.none());
        assertThat(lake.put(1, "b").put(2, "b").commit().rows()).containsExactly("1=b", "2=b");
        assertThat(lake.findings()).isEmpty();
    }

    @Test
    void aDamagedDataFilePausesOnlyItsTable() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        lake.put(1, "a").commit();
        Path file = new IcebergQuery(lake.table()).files().get(0);
        Files.write(file, new byte[(int) Files.size(file)]);

        assertThatThrownBy(lake.put(1, "b")::commit).hasMessageContaining("must pause");

        assertThat(lake.world.state().pause())
                .get()
                .asString()
                .contains("Cannot read the keys in", file.getFileName().toString());
    }

    @Test
    void filesWithNoRowLeftAreDroppedByCompaction() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        lake.put(1, "a").commit().delete(1).commit();

        assertThat(lake.compact().partitions())
                .extracting(Outcome::state, Outcome::filesAfter)
                .containsExactly(tuple(Outcome.State.COMPACTED, 0L));

        assertThat(lake.table().currentSnapshot().summary())
                .containsEntry("total-data-files", "0")
                .containsEntry("total-delete-files", "0");
        assertThat(lake.findings()).isEmpty();
    }

    @Test
    void anEqualityDeletePausesTheTable() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        lake.put(1, "a").commit();
        lake.table()
                .newRowDelta()
                .addDeletes(FileMetadata.deleteFileBuilder(lake.table().spec())
                        .ofEqualityDeletes(1)
                        .withPath(lake.world.path("theirs.parquet").toString())
                        .withFileSizeInBytes(8)
                        .withRecordCount(1)
                        .build())
                .commit();

        assertThatThrownBy(lake.put(1, "b")::commit).hasMessageContaining("must pause");

        assertThat(lake.world.state().pause()).get().asString().contains("equality deletes");
    }

    @Test
    void aLedgerRestoredFromABackupGoesOnWithItsCounts() throws IOException {
        lake = new KeyedLake(directory, 2, LATEST);
        lake.put(1, "a").put(2, "a").put(3, "a").commit();
        FileUtils.copyDirectory(
                directory.resolve("events_weir").toFile(),
                directory.resolve("backup").toFile());
        lake.put(1, "b").delete(2).commit().job.stop();
        FileUtils.deleteDirectory(directory.resolve("events_weir").toFile());
        Files.move(directory.resolve("backup"), directory.resolve("events_weir"));

        assertThat(lake.world.accept(Faults.none()).accepted())
                .last()
                .asString()
                .contains("just as those entries recorded");

        assertThat(lake.restart().put(3, "b").commit().rows()).containsExactly("1=b", "3=b");
        assertThat(lake.counts()).isEqualTo(new KeyCounts(2, 1, 0, 0, 0));
        assertThat(lake.findings()).isEmpty();
    }

    /** Each commit replaces, deletes and ignores something, in files that keep other rows. */
    private void sweep(int number, IntFunction<Faults> faultsAt) throws IOException {
        for (int call = Sweep.first(number); ; call = Sweep.after(call)) {
            updateAll();
            lake.job.stop();
            AtomicBoolean isArmed = new AtomicBoolean();
            Faults faults = faultsAt.apply(call).onlyWhile(isArmed::get);
            lake.job = lake.world.startJob(faults);
            lake.put(0, "new", round).delete(1).put(2, "old", 0).put(3, "new", round);
            isArmed.set(true);
            Faults.surviving(lake::commit);
            isArmed.set(false);

            lake.restart().commit();
            assertThat(lake.rows())
                    .as("call %d", call)
                    .hasSize(KEYS - 1)
                    .startsWith("0=new", "2=round" + round, "3=new");
            assertThat(lake.counts())
                    .isEqualTo(new KeyCounts(2L * round + (KEYS - 1L) * (round - 1), round, round, 0, 0));
            if (faults.endsSweep()) {
                break;
            }
        }
        assertThat(lake.findings()).isEmpty();
    }

    private void updateAll() throws IOException {
        round++;
        IntStream.range(0, KEYS).forEach(id -> lake.put(id, "round" + round, round));
        lake.commit();
    }
}
