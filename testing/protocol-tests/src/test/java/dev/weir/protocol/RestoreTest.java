package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.Counts;
import dev.weir.model.Location;
import dev.weir.operations.rejects.RejectFiles;
import dev.weir.operations.rejects.Replayer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table whose {@code _weir} alone is put back from a backup, under files that are newer. */
class RestoreTest {
    @TempDir
    Path directory;

    private int worlds;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void itIsRefusedByEveryCommandAndAcceptGoesOnWithEachRecordOnce(int compactionRuns) throws IOException {
        World world = backedUp();
        Job job = world.startJob();
        for (int commit = 0; commit < 2; commit++) {
            world.send(0, "10:20", "11:20", "13:20");
            world.kafka.send(0, "bad");
            job.advance();
        }
        for (int run = 0; run < compactionRuns; run++) {
            world.pass(Duration.ofHours(2));
            world.compact(Faults.none());
        }
        restore(world);

        assertThatThrownBy(world::startJob)
                .hasMessageContaining("is older than its files")
                .hasMessageContaining("run `weir accept`");
        assertThatThrownBy(() -> world.compact(Faults.none())).hasMessageContaining("is older than its files");
        assertThatThrownBy(world::standing).hasMessageContaining("is older than its files");
        assertThat(world.findings(Faults.none())).singleElement().asString().contains("is older than its files");

        assertThat(world.accept(Faults.none()).accepted())
                .satisfiesExactly(
                        line -> assertThat(line).contains("They committed 8 records"),
                        line -> assertThat(line).contains("gained 6 rows in 3 partitions, just as"));
        assertGoesOn(world, "accepted");
        assertThat(world.state().totals()).isEqualTo(new Counts(10, 8, 2, 0));
        assertThat(world.success(hour(10)).orElseThrow().rows()).isEqualTo(3);
        assertThat(world.success(hour(11)).orElseThrow().rows()).isEqualTo(2);
    }

    @Test
    void aCommitThatWasCutOffAtAnyCallIsKeptWholeOrReadAgain() throws IOException {
        for (int call = 1; ; call++) {
            World world = backedUp();
            world.send(0, "10:20", "11:20", "13:20");
            world.kafka.send(0, "bad");
            Faults faults = Faults.crashAt(call);
            Faults.surviving(() -> world.startJob(faults).advance());
            restore(world);

            world.accept(Faults.none());

            assertGoesOn(world, "crash before call " + call);
            assertThat(world.state().totals()).isEqualTo(new Counts(6, 5, 1, 0));
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void aReplayThatWasCutOffAtAnyCallIsKeptWholeOrUndone() throws IOException {
        for (int call = 1; ; call++) {
            World world = backedUp("oldest: 2026-01-31 10:00");
            world.send(0, "09:20", "08:20");
            world.kafka.send(0, "bad");
            world.startJob().advance();
            world.edit("oldest: 2026-01-31 10:00", "");
            Faults faults = Faults.crashAt(call);
            Faults.surviving(() -> replay(world, faults));
            restore(world);

            world.accept(Faults.none());
            replay(world, Faults.none());

            assertGoesOn(world, "crash before call " + call);
            assertThat(world.state().totals()).isEqualTo(new Counts(5, 4, 1, 0));
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void anAcceptThatIsCutOffAtAnyCallIsFinishedByTheNext() throws IOException {
        for (int call = 1; ; call++) {
            World world = backedUp();
            world.send(0, "10:20", "11:20", "13:20");
            Faults.dying(
                    () -> world.startJob(Faults.crashBefore("^copy.*hr=11")).advance());
            restore(world);
            Faults faults = Faults.crashAt(call);
            Faults.surviving(() -> world.accept(faults));

            world.accept(Faults.none());

            assertGoesOn(world, "crash before call " + call);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void aCommitThatWasCutOffJustAfterAMergeIsReadAgain() throws IOException {
        World world = backedUp();
        world.send(0, "10:20");
        world.startJob().advance();
        world.compactFully(Faults.none());
        world.send(0, "10:30");
        Faults.dying(() -> world.startJob(Faults.crashBefore("^copy").onlyWhile(() -> world.hasEntry(6)))
                .advance());
        restore(world);

        assertThat(world.accept(Faults.none()).accepted()).anyMatch(line -> line.contains("was not wholly published"));
        assertGoesOn(world, "after a merge");
    }

    @Test
    void aNewerBackupFromBeforeARecoveryIsOlderThanTheFilesToo() throws IOException {
        World world = backedUp();
        for (int run = 0; run < 4; run++) {
            world.send(0, "13:10");
            world.startJob().advance();
        }
        FileUtils.copyDirectory(
                world.path("_weir").toFile(), world.path("../newer").toFile());
        restore(world);
        world.accept(Faults.none());
        assertGoesOn(world, "the first recovery");
        Files.move(world.path("../newer"), world.path("../backup"));
        restore(world);

        assertThatThrownBy(world::startJob).hasMessageContaining("is older than its files");
        world.accept(Faults.none());
        world.send(0, "13:25");
        world.startJob().advance();
        assertThat(world.query()).isEqualTo(world.sentIds());
    }

    @Test
    void readersAreSentHomeFromADetourThatCameBackWithoutItsLatestRows() throws IOException {
        World world = backedUp();
        world.send(0, "10:20");
        Job job = world.startJob().advance();
        world.pass(Duration.ofHours(2));
        world.compact(Faults.none());
        backUp(world);
        world.send(0, "10:30");
        job.advance();
        restore(world);

        world.accept(Faults.none());

        assertThat(world.query()).isEqualTo(world.sentIds());
        world.compactFully(Faults.none());
        assertGoesOn(world, "after the plan");
    }

    @Test
    void aRunningJobStopsAndLeavesTheEvidence() throws IOException {
        World world = backedUp();
        world.send(0, "10:20");
        Job job = world.startJob().advance();
        restore(world);
        world.send(0, "10:30");

        assertThatThrownBy(job::advance).hasMessageContaining("is missing");
        assertThatThrownBy(world::startJob).hasMessageContaining("is older than its files");
        world.accept(Faults.none());
        assertGoesOn(world, "under a running job");
    }

    /** Release 0.1.0 wrote no {@code _WEIR_HEAD}. */
    @Test
    void withoutItsHeadTheFilesAreNamedAndAreReadAgainOnceMovedAway() throws IOException {
        World world = backedUp();
        world.send(0, "13:20");
        world.startJob().advance();
        restore(world);
        Files.delete(world.path("_WEIR_HEAD"));
        Location newer = world.files(hour(13)).get(0).location();

        assertThatThrownBy(world::startJob)
                .hasMessageContaining("is older than its files")
                .hasMessageContaining(newer.toString());

        world.storage().delete(newer);
        assertGoesOn(world, "moved away");
    }

    @Test
    void withoutItsHeadASuccessFileShowsRowsThatHaveBeenMerged() throws IOException {
        World world = backedUp();
        world.send(0, "10:20");
        world.startJob().advance();
        world.compactFully(Faults.none());
        restore(world);
        Files.delete(world.path("_WEIR_HEAD"));

        assertThatThrownBy(world::startJob)
                .hasMessageContaining("is older than its files")
                .hasMessageContaining(hour(10));
    }

    @Test
    void aPlanThatComesBackInTheMiddleOfItsSwapDeletesNoMergedFile() throws IOException {
        World world = backedUp();
        world.send(0, "10:20");
        world.startJob().advance();
        Files.setLastModifiedTime(Files.createFile(world.path(hour(10) + "/theirs")), FileTime.from(Instant.EPOCH));
        Faults.dying(() -> world.compactFully(Faults.crashBefore("^copy.*hr=10/merged[^,]*parquet,")));
        backUp(world);
        world.compactFully(Faults.none());
        restore(world);

        world.compactFully(Faults.none());
        Files.delete(world.path(hour(10) + "/theirs"));

        assertThat(world.query()).isEqualTo(world.sentIds());
    }
    /** Hour 10 is sealed with one row, and hour 11 is open. */
    private World backedUp(String... keys) throws IOException {
        World world = new World(
                directory.resolve("world-" + ++worlds), 1, HOURLY, "seal: {idle: 0s}", String.join("\n", keys));
        world.setClock("11:10");
        world.send(0, "10:10");
        world.startJob().advance();
        backUp(world);
        world.setClock("13:30");
        return world;
    }

    private static void backUp(World world) throws IOException {
        world.delete("../backup");
        FileUtils.copyDirectory(
                world.path("_weir").toFile(), world.path("../backup").toFile());
    }

    private static void restore(World world) throws IOException {
        world.delete("_weir");
        Files.move(world.path("../backup"), world.path("_weir"));
    }

    private static void replay(World world, Faults faults) throws IOException {
        new Replayer(new RejectFiles(world.table(faults), LocalDate.MIN), world).replay();
    }

    private static void assertGoesOn(World world, String story) throws IOException {
        world.send(0, "13:25");
        world.startJob().advance();
        assertThat(world.query()).as(story).isEqualTo(world.sentIds());
        assertThat(world.findings(Faults.none())).as(story).isEmpty();
    }
}
