package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.ledger.table.EndOfRun;
import dev.weir.model.Counts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    @TempDir
    Path directory;

    @Test
    void aCrashBeforeAnyCallLosesAndRepeatsNothing() throws IOException {
        for (int call = 1; ; call++) {
            World world = busyWorld(call);
            Faults faults = Faults.crashAt(call);
            Faults.surviving(() -> twoCommits(world, faults));
            world.startJob().advance();

            assertSettled(world, "crash before call " + call);
            if (faults.endsSweep()) {
                assertThat(call).isGreaterThan(40);
                return;
            }
        }
    }

    @Test
    void aWriterThatWakesAfterItsSuccessorChangesNothing() throws IOException {
        for (int call = 1; ; call++) {
            World world = busyWorld(call);
            Faults faults = Faults.pauseAt(call, () -> {
                world.send(0, "10:45");
                world.startJob().advance();
            });
            Throwable end = catchThrowable(() -> twoCommits(world, faults).advance());
            if (faults.endsSweep()) {
                return;
            }
            assertThat(world.query()).as("paused before call %d", call).doesNotHaveDuplicates();
            assertThat(world.path("_WEIR_HEAD"))
                    .content()
                    .as("paused before call %d", call)
                    .contains("\"number\":" + world.state().head() + ",");
            assertThat(world.success(hour(10)).orElseThrow().rows())
                    .as("paused before call %d", call)
                    .isEqualTo(world.state().partitions().get(hour(10)).rows());
            assertThat(end == null || end instanceof EndOfRun)
                    .as("paused before call %d: %s", call, end)
                    .isTrue();

            world.startJob().advance();
            assertSettled(world, "paused before call " + call);
        }
    }

    @Test
    void aWriterThatStandsAtAnyCallWhileANewRunOnlyOpensLosesNothing() throws IOException {
        for (int call = 1; ; call++) {
            World world = busyWorld(call);
            Faults faults = Faults.pauseAt(call, world::startJob);
            Throwable end = catchThrowable(() -> twoCommits(world, faults).advance());

            assertThat(end == null || end instanceof EndOfRun)
                    .as("paused before call %d: %s", call, end)
                    .isTrue();
            world.startJob().advance();
            assertSettled(world, "paused before call " + call);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void aBrokerThatBeginsToGiveTopicIdsGoesOnAndThenShowsAReplacedTopic() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.kafka.setTopicId(Uuid.ZERO_UUID.toString());
        world.send(0, "10:00");
        Job job = world.startJob().advance();

        world.kafka.setTopicId("given");
        world.send(0, "10:01");
        job.advance();
        world.send(0, "10:02");
        world.startJob().advance();

        assertThat(world.query()).containsExactly(0L, 1L, 2L);
        assertThat(world.findings(Faults.none())).isEmpty();
        world.kafka.replaceTopic();
        assertThatThrownBy(world::startJob).hasMessageContaining("has been replaced");
    }

    @Test
    void theOlderOfTwoCopiesStopsAndSaysWhy() throws IOException {
        World world = busyWorld(0);
        Job older = world.startJob().read(0);
        world.startJob().advance();

        assertThatThrownBy(older::commit)
                .isInstanceOf(EndOfRun.class)
                .hasMessageContaining("A newer copy of the job has taken over table web.events");
        assertSettled(world, "two copies");
    }

    @Test
    void aPartitionIsRegisteredAfterARestartThoughNoMoreRowsCome() throws IOException {
        World world = busyWorld(0);
        Faults.dying(() -> world.startJob(Faults.crashBefore("addPartitions")).advance());
        assertThat(world.query()).isEmpty();

        world.startJob();

        assertThat(world.query()).isEqualTo(world.sentIds());
    }

    @Test
    void aTableWhoseLedgerIsGoneIsRefused() throws IOException {
        World world = busyWorld(0);
        world.startJob().advance();
        Files.move(world.path("_weir"), directory.resolve("elsewhere"));

        assertThatThrownBy(world::startJob).hasMessageContaining("The ledger of table web.events is gone");
    }

    @Test
    void aGapIsNamed() throws IOException {
        World world = new World(directory, 1, HOURLY);
        IntStream.range(0, 100).forEach(row -> world.send(0, "10:00"));
        world.startJob().advance();
        IntStream.range(0, 60).forEach(row -> world.send(0, "10:00"));
        world.kafka.deleteBefore(0, 150);

        assertThatThrownBy(world::startJob).hasMessageContaining("offsets 100-149 of events partition 0");
    }

    @Test
    void rowsOfAReplacedTopicAreNotCommittedUnderTheOldOnesOffsets() throws IOException {
        World world = new World(directory, 1, HOURLY);
        Job job = world.startJob();
        world.kafka.replaceTopic();
        world.send(0, "10:00");
        job.advance();

        assertThat(world.query()).isEmpty();
        assertThatThrownBy(world::startJob).hasMessageContaining("has been replaced by another of the same name");
    }

    @Test
    void aWriterThatFailsOnAGoodRowMakesNoReject() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.send(0, "10:00");
        Job job = world.startJob();
        Path aside = Files.move(world.path("_weir/staging"), directory.resolve("aside"));
        Files.createFile(world.path("_weir/staging"));
        assertThatThrownBy(job::advance).isInstanceOf(IOException.class);

        Files.delete(world.path("_weir/staging"));
        Files.move(aside, world.path("_weir/staging"));
        world.startJob().advance();
        assertThat(world.state().totals()).isEqualTo(new Counts(1, 1, 0, 0));
    }

    /** Rows for two hours, of which the first is complete, a reject and a tombstone. */
    private World busyWorld(int number) {
        World world = new World(directory.resolve("world-" + number), 2, HOURLY);
        world.setClock("11:30");
        world.send(0, "10:10", "10:50", "11:20");
        world.send(1, "10:20", "10:40", "11:25");
        world.kafka.send(0, "{");
        world.kafka.send(1, null);
        return world;
    }

    private static Job twoCommits(World world, Faults faults) throws IOException {
        Job job = world.startJob(faults).advance();
        world.send(1, "10:30");
        return job.advance();
    }

    private static void assertSettled(World world, String story) throws IOException {
        long rows = world.sentIds().size();
        assertThat(world.query()).as(story).isEqualTo(world.sentIds());
        assertThat(world.state().totals()).as(story).isEqualTo(new Counts(rows + 2, rows, 1, 1));
        assertThat(world.success(hour(10)).orElseThrow().rows()).as(story).isEqualTo(rows - 2);
        assertThat(world.metastore.partitionsOf(world.table.name().rejects()))
                .as(story)
                .hasSize(1);
        assertThat(world.staged()).as(story).isEmpty();
    }
}
