package dev.weir.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.catalog.hive.SuccessMarker;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.ingest.insert.CommitPolicy;
import dev.weir.ingest.insert.CommitterState;
import dev.weir.ingest.insert.InsertCommitter;
import dev.weir.ingest.write.InsertWriter;
import dev.weir.ingest.write.MemoryBudget;
import dev.weir.ingest.write.WriteResult;
import dev.weir.ledger.Run;
import dev.weir.ledger.Seal;
import dev.weir.ledger.table.EndOfRun;
import dev.weir.ledger.table.Table;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.function.FailableFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SQL connector's protocol. A checkpoint is a {@link CommitterState} that has been through its JSON. */
class InsertTest {
    private static final String PARTITION = "kind=a";

    @TempDir
    Path directory;

    @Test
    void aCrashAtAnyCallOfACommitOrOfTheRestoreAfterItLeavesEachRowOnce() throws IOException {
        for (int call = 1; ; call++) {
            World world = world("crash-" + call);
            AtomicReference<CommitterState> completed = new AtomicReference<>();
            Attempt first = new Attempt(world, Faults.none(), null).write(0);
            first.checkpoint();
            completed.set(first.write(1).checkpoint());
            Faults faults = Faults.crashAt(call);

            Faults.surviving(() -> {
                Attempt second = new Attempt(world, faults, completed.get()).write(2);
                completed.set(second.checkpoint());
                second.complete();
            });
            boolean hasThird = completed.get().pending().size() == 1;
            Attempt last = new Attempt(world, Faults.none(), completed.get());
            (hasThird ? last : last.write(2)).checkpoint();
            last.complete();

            assertThat(world.query()).as("call %d", call).containsExactly(0L, 1L, 2L);
            assertThat(world.findings(Faults.none())).isEmpty();
            if (faults.endsSweep()) {
                assertThat(call).isGreaterThan(20);
                return;
            }
        }
    }

    @Test
    void nothingIsSeenBeforeItsCheckpointCompletesAndALateRowRevisesTheMarker() throws IOException {
        World world = world("late");
        Attempt job = new Attempt(world, Faults.none(), null).write(0);
        job.checkpoint();
        assertThat(world.files(PARTITION)).isEmpty();
        world.compact(Faults.none());

        job.complete().write(1).checkpoint();
        job.complete();

        assertThat(world.success(PARTITION).orElseThrow())
                .extracting(SuccessMarker::rows, SuccessMarker::revision)
                .containsExactly(2L, 2);
        assertThat(world.state().lateRows()).isOne();
    }

    @Test
    void aRestoreThatWouldRepeatOrDropRowsIsRefusedUntilItsEntryIsNamed() throws IOException {
        World world = world("refused");
        Attempt job = new Attempt(world, Faults.none(), null).write(0);
        CommitterState old = job.checkpoint();
        job.write(1).checkpoint();
        CommitterState swept = job.complete().write(2).checkpoint();
        Files.delete(world.path("_weir/staging/" + world.staged().get(0)));

        assertThatThrownBy(() -> new Attempt(world, Faults.none(), old)).hasMessageContaining("would be repeated");
        assertThatThrownBy(() -> new Attempt(world, Faults.none(), swept)).hasMessageContaining("would be dropped");
        assertThatThrownBy(() -> new Attempt(world("other"), Faults.none(), old))
                .hasMessageContaining("of another ledger");
        assertThatThrownBy(() -> new Attempt(world, Faults.none(), null))
                .hasMessageContaining("none of that job's state")
                .hasMessageContaining("'continue-after' = '3'");

        Attempt agreed = new Attempt(world, Faults.none(), null, 3L).write(3);
        agreed.checkpoint();
        agreed.complete();
        assertThat(world.query()).containsExactly(0L, 1L, 3L);
        assertThatThrownBy(() -> new Attempt(world, Faults.none(), null, 3L))
                .hasMessageContaining("'continue-after' = '5'");
    }

    @Test
    void ofTwoCopiesWithOneCheckpointTheOlderStops() throws IOException {
        World world = world("copies");
        Attempt older = new Attempt(world, Faults.none(), null).write(0);
        new Attempt(world, Faults.none(), older.checkpoint());

        assertThatThrownBy(older::complete).isInstanceOf(EndOfRun.class);
        assertThat(world.query()).containsExactly(0L);
    }

    @Test
    void aCommitterThatStandsAtAnyCallWhileANewAttemptOpensCommitsNothingTwice() throws IOException {
        for (int call = 1; ; call++) {
            World world = world("paused-" + call);
            AtomicReference<CommitterState> saved = new AtomicReference<>();
            Faults faults = Faults.pauseAt(call, () -> new Attempt(world, Faults.none(), saved.get()));
            Attempt old = new Attempt(world, faults.onlyWhile(() -> saved.get() != null), null).write(0);
            saved.set(old.checkpoint());

            Throwable end = catchThrowable(old::complete);

            assertThat(end == null || end instanceof EndOfRun)
                    .as("call %d: %s", call, end)
                    .isTrue();
            assertThat(world.query()).as("call %d", call).containsExactly(0L);
            assertThat(world.findings(Faults.none())).isEmpty();
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void aBatchJobsCommitterMayCrashAtAnyCallAndBeGivenTheSameFilesAgain() throws IOException {
        for (int call = 1; ; call++) {
            World world = world("batch-" + call);
            Attempt job = new Attempt(world, Faults.none(), null).write(0);
            WriteResult delivery = job.writer.prepareCommit();
            Faults faults = Faults.crashAt(call);

            for (Faults attempt : List.of(faults, Faults.none())) {
                Faults.surviving(() -> {
                    InsertCommitter committer = job.committers.apply(attempt);
                    committer.accept(delivery);
                    committer.completeRun();
                });
            }

            assertThat(world.query()).as("call %d", call).containsExactly(0L);
            assertThat(world.state().totals().rows()).isOne();
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void rollingClosesAFileThatIsOldOrUnused() throws IOException {
        World world = world("rolling");
        Attempt job = new Attempt(world, Faults.none(), null).write(0);
        long now = world.millis();
        job.writer.roll(now, now);
        job.write(1).writer.roll(now + 1, now);
        job.write(2).writer.roll(now, now + 1);
        job.write(3).checkpoint();
        job.complete();

        assertThat(world.files(PARTITION)).hasSize(3);
    }

    private World world(String name) {
        World world = new World(directory.resolve(name), 1, "partition-by: [kind]");
        TableSpec like = world.table.spec();
        world.use(TableSpec.ofSql(
                like.name(),
                like.location(),
                like.storedAs(),
                like.compression(),
                Field.columns(like.fields()),
                like.partitioning(),
                like.timeZone(),
                1 << 20));
        return world;
    }

    /** A writer and the committer, whose trigger seals at once. */
    private static final class Attempt {
        private final World world;
        private final InsertWriter writer;
        private final InsertCommitter committer;
        private final FailableFunction<Faults, InsertCommitter, IOException> committers;
        private long checkpoint;

        Attempt(World world, Faults faults, CommitterState restored) throws IOException {
            this(world, faults, restored, null);
        }

        Attempt(World world, Faults faults, CommitterState restored, Long continueAfter) throws IOException {
            this.world = world;
            world.pass(Duration.ofMillis(1));
            Table destination = world.table(faults);
            long epoch = InsertCommitter.writersEpoch(destination.loadLedger());
            writer = new InsertWriter(destination, epoch, new MemoryBudget(64 << 20));
            Run run = Run.startingAt(world.instant());
            CommitPolicy terms = new CommitPolicy(
                    (partition, age, watermark) -> Optional.of(Seal.By.PROCESS_TIME), true, continueAfter);
            committers = others ->
                    new InsertCommitter(world.table(others), run, epoch, terms, Optional.ofNullable(restored), world);
            committer = committers.apply(faults);
        }

        Attempt write(long id) throws IOException {
            writer.write(
                    new InsertWriter.Row() {
                        @Override
                        public void appendTo(StructVector batch) {
                            ((LongVector) batch.field(0)).append(id);
                            ((BytesVector) batch.field(2)).append(new byte[] {'a'});
                            batch.fillWithNulls();
                            batch.endRow();
                        }

                        @Override
                        public String text() {
                            return String.valueOf(id);
                        }
                    },
                    world.millis());
            return this;
        }

        CommitterState checkpoint() throws IOException {
            committer.accept(writer.prepareCommit());
            return Json.parse(
                    Json.write(committer.snapshot(++checkpoint, 0, false)), CommitterState.class, "a checkpoint");
        }

        Attempt complete() throws IOException {
            committer.complete(checkpoint);
            return this;
        }
    }
}
