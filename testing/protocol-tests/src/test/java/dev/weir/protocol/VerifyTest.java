package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.Location;
import dev.weir.operations.audit.Acceptance;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyTest {
    @AutoClose("shutdown")
    private final ExecutorService threads = Executors.newSingleThreadExecutor();

    @TempDir
    Path directory;

    @Test
    void atEveryCallOfBothJobsItFindsAtMostAnEntryUnfinished() throws IOException {
        World world = new World(directory, 1, HOURLY, "seal: {idle: 0s}");
        world.setClock("11:10");
        world.startJob();
        Faults verifying = Faults.beforeEachCall(
                () -> assertThat(world.findings(Faults.none())).allMatch(finding -> finding.contains("is unfinished")));
        Job job = world.startJob(verifying);
        for (int round = 0; round < 7; round++) {
            lateRow(world, job);
            world.pass(Duration.ofHours(2));
            world.compact(verifying);
        }
        assertThat(world.files(hour(10))).anyMatch(file -> file.name().startsWith("merged-"));
    }

    @Test
    void itPassesThoughBothJobsRunBetweenAnyTwoOfItsOwnCalls() throws IOException {
        for (int call = 1; ; call++) {
            World world = new World(directory.resolve("world-" + call), 1, HOURLY, "seal: {idle: 0s}");
            world.setClock("11:10");
            Job job = world.startJob();
            lateRow(world, job);
            lateRow(world, job);
            Faults faults = Faults.pauseAt(call, () -> {
                lateRow(world, job);
                world.compactFully(Faults.none());
            });

            assertThat(world.findings(faults)).as("before call %d", call).isEmpty();
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void aMergedFileThatIsLostIsNamed() throws IOException {
        World world = new World(directory, 1, HOURLY, "seal: {idle: 0s}");
        world.setClock("11:10");
        Job job = world.startJob();
        for (int compaction = 0; compaction < 3; compaction++) {
            lateRow(world, job);
            lateRow(world, job);
            world.compactFully(Faults.none());
        }
        Location merged = world.files(hour(10)).get(0).location();
        world.storage().delete(merged);

        assertThat(world.findings(Faults.none())).containsExactly(merged + " is missing, with its 6 rows.");
    }

    @Test
    void anExpiredPartitionIsAcceptedUnderARunningJobAndALateRowBringsItBack() throws IOException {
        World world = new World(directory, 1, HOURLY, "seal: {idle: 0s}");
        world.setClock("11:10");
        Job job = world.startJob();
        lateRow(world, job);
        world.pass(Duration.ofMinutes(6));
        world.storage()
                .deleteAll(world.storage().list(world.table.location().resolve(hour(10))).stream()
                        .map(Storage.Item::location)
                        .toList());
        world.metastore.dropPartition(world.table.name(), hour(10));
        assertThat(world.findings(Faults.none())).hasSize(3);

        new Acceptance(world.table(Faults.none()), world.kafka, threads, world).record(null);
        world.pass(Duration.ofMinutes(6));
        assertThat(world.findings(Faults.none())).isEmpty();
        assertThat(world.marked()).isEmpty();

        lateRow(world, job);
        world.pass(Duration.ofMinutes(6));
        assertThat(world.findings(Faults.none())).isEmpty();
        assertThat(world.success(hour(10)).orElseThrow().rows()).isOne();
    }

    @Test
    void aLostLastEntryAndACutOffFileCannotBeAccepted() throws IOException {
        World world = new World(directory, 1, HOURLY);
        Job job = world.startJob();
        lateRow(world, job);
        Files.write(Path.of(world.files(hour(10)).get(0).location().path()), new byte[9]);
        Acceptance.Result cutOff = new Acceptance(world.table(Faults.none()), world.kafka, threads, world).record(null);
        assertThat(cutOff.entry()).isNull();
        assertThat(cutOff.refused()).anyMatch(message -> message.contains("is damaged"));

        lateRow(world, job);
        Files.delete(world.path("_weir/ledger/000000000/000000000003.json"));
        Files.delete(world.path("_WEIR_HEAD"));
        assertThatThrownBy(() -> new Acceptance(world.table(Faults.none()), world.kafka, threads, world).record(null))
                .hasMessageContaining("is older than its files");
    }

    @Test
    void acceptingFinishesASealThatTheJobDiedBeforeAnnouncing() throws IOException {
        World world = new World(directory, 1, HOURLY, "seal: {idle: 0s}");
        world.setClock("11:10");
        world.send(0, "10:30");
        Faults.dying(() -> world.startJob(Faults.crashBefore("_SUCCESS")).advance());
        world.pass(Duration.ofHours(1));

        assertThat(new Acceptance(world.table(Faults.none()), world.kafka, threads, world)
                        .record(null)
                        .accepted())
                .isEmpty();
        assertThat(world.marked()).containsExactly(hour(10));
    }

    @Test
    void aLongLifeIsFoldedAwayAndStillVerifiesAndStartsFromFewFiles() throws IOException {
        World world = new World(directory, 1, "compaction: {enabled: false}");
        Job job = world.startJob();
        lateRow(world, job);
        for (int commit = 0; commit < 2350; commit++) {
            world.kafka.send(0, null);
            job.advance();
            world.pass(Duration.ofHours(1));
        }
        List<String> calls = new ArrayList<>();
        world.startJob(Faults.recording(calls));

        assertThat(calls).filteredOn(call -> call.contains("/ledger")).hasSizeLessThan(130);
        assertThat(world.path("_weir/ledger").toFile().list()).containsExactlyInAnyOrder("000000002", "folded.json");
        assertThat(world.findings(Faults.none())).isEmpty();
        world.storage().delete(world.files("").get(0).location());
        assertThat(world.findings(Faults.none())).hasSize(1);
    }

    private static void lateRow(World world, Job job) throws IOException {
        world.send(0, "10:30");
        world.kafka.send(0, "bad");
        job.advance();
    }
}
