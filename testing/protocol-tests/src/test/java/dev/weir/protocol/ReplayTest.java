package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.ledger.table.EndOfRun;
import dev.weir.operations.rejects.RejectFiles;
import dev.weir.operations.rejects.RejectListing;
import dev.weir.operations.rejects.Replayer;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    @TempDir
    Path directory;

    private int worlds;
    private Job job;

    @Test
    void aCrashBeforeAnyCallStoresEachRejectOnce() throws IOException {
        for (int call = 1; ; call++) {
            World world = withRejects();
            Faults faults = Faults.crashAt(call);
            Faults.surviving(() -> replay(world, faults));
            assertThat(world.findings(Faults.none()))
                    .as("after a crash before call %d", call)
                    .allMatch(finding -> finding.contains("is unfinished"));
            job.advance();
            replay(world, Faults.none());

            assertReplayed(world, call);
            if (faults.endsSweep()) {
                assertThat(call).isGreaterThan(30);
                return;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a replay", "a commit", "a restart", "a compaction"})
    void itMaySleepAtAnyCallThrough(String meanwhile) throws IOException {
        for (int call = 1; ; call++) {
            World world = withRejects();
            Faults faults = Faults.pauseAt(call, () -> {
                switch (meanwhile) {
                    case "a replay" -> replay(world, Faults.none());
                    case "a commit" -> {
                        world.send(0, "10:40");
                        job.advance();
                    }
                    case "a restart" -> world.startJob();
                    default -> world.compactFully(Faults.none());
                }
            });
            replay(world, faults);

            assertReplayed(world, call);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void verifyPassesThoughAReplayRunsBetweenAnyTwoOfItsCalls() throws IOException {
        for (int call = 1; ; call++) {
            World world = withRejects();
            Faults faults = Faults.pauseAt(call, () -> replay(world, Faults.none()));

            assertThat(world.findings(faults)).as("before call %d", call).isEmpty();
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void verifySaysThatAKilledReplayIsUnfinishedAndWhatFinishesIt() throws IOException {
        for (String call : List.of("^copy", "^delete.*_rejects/", "^put.*_SUCCESS")) {
            World world = withRejects();
            Faults.dying(() -> replay(world, Faults.crashBefore(call).onlyWhile(() -> world.hasEntry(4))));

            assertThat(world.findings(Faults.none()))
                    .as(call)
                    .singleElement()
                    .asString()
                    .contains("Ledger entry 4 is unfinished", "Run `weir rejects replay` again");

            replay(world, Faults.none());
            assertReplayed(world, 0);
        }
    }

    @Test
    void anOldCommitterThatStandsAtAnyCallWhileANewRunOpensCommitsNothingUnderItsOldEpoch() throws IOException {
        for (int call = 1; ; call++) {
            World world = withRejects();
            AtomicBoolean isArmed = new AtomicBoolean();
            Faults faults = Faults.pauseAt(call, world::startJob);
            Job old = world.startJob(faults.onlyWhile(isArmed::get));
            replay(world, Faults.none());
            world.send(0, "10:40");
            old.read(0);
            isArmed.set(true);

            Throwable end = catchThrowable(old::commit);

            assertThat(end == null || end instanceof EndOfRun)
                    .as("before call %d: %s", call, end)
                    .isTrue();
            world.startJob().advance();
            assertReplayed(world, call);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void aFileThatComesBackIsNotReplayedAgain() throws IOException {
        World world = withRejects();
        Storage.Item file = world.storage()
                .dataFiles(world.table.rejectsLocation().resolve("dt=2026-01-31"))
                .get(0);
        byte[] backup = world.storage().read(file.location()).orElseThrow();
        replay(world, Faults.none());
        world.startJob();
        world.storage().put(file.location(), backup);

        assertThatThrownBy(() -> replay(world, Faults.none())).hasMessageContaining("could be stored twice");
    }

    /** Hour 10 is sealed with one row. Three are rejects as too old, in two files, and one record is no JSON. */
    private World withRejects() throws IOException {
        World world = new World(
                directory.resolve("world-" + worlds++), 1, HOURLY, "oldest: 2026-01-31 10:30", "seal: {idle: 0s}");
        world.setClock("11:10");
        job = world.startJob();
        world.send(0, "10:45", "10:10", "09:10");
        world.kafka.send(0, "no JSON");
        job.advance();
        world.send(0, "10:20");
        job.advance();
        world.edit("oldest: 2026-01-31 10:30", "");
        return world;
    }

    private static void replay(World world, Faults faults) throws IOException {
        new Replayer(new RejectFiles(world.table(faults), LocalDate.MIN), world).replay();
    }

    private static void assertReplayed(World world, int call) throws IOException {
        assertThat(world.query()).as("call %d", call).isEqualTo(world.sentIds());
        assertThat(world.state().totals().rejects()).isOne();
        assertThat(RejectListing.of(new RejectFiles(world.table(Faults.none()), LocalDate.MIN), "", 0)
                        .rejects())
                .isOne();
        assertThat(world.success(hour(10)).orElseThrow().rows())
                .isEqualTo(world.sentIds().size() - 1);
        assertThat(world.findings(Faults.none())).as("call %d", call).isEmpty();
    }
}
