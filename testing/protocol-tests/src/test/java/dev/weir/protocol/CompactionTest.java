package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.hive.HiveFormat;
import dev.weir.catalog.hive.plan.Plans;
import dev.weir.ledger.FileSet;
import dev.weir.ledger.replace.Limits;
import dev.weir.ledger.replace.Outcome;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    private static final Duration GRACE = Duration.ofHours(2);

    @TempDir
    Path directory;

    private int worlds;
    private Job job;

    @Test
    void aCrashBeforeAnyCallIsMadeGoodByLaterRuns() throws IOException {
        for (int call = 1; ; call++) {
            World world = sealedHour();
            Faults faults = Faults.crashAt(call);
            Faults.surviving(() -> world.compactFully(faults));
            assertThat(world.query()).as("after a crash before call %d", call).isEqualTo(world.sentIds());
            world.compactFully(Faults.none());

            assertAtRest(world, "crash before call " + call);
            assertThat(world.files(hour(10))).hasSize(1);
            if (faults.endsSweep()) {
                assertThat(call).isGreaterThan(100);
                return;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aCompactorThatSleepsAtAnyCallWhileAnotherRunsDoesNoHarm(int graces) throws IOException {
        for (int call = Sweep.first(graces); ; call = Sweep.after(call)) {
            World world = sealedHour();
            Faults faults = Faults.pauseAt(call, () -> {
                world.compact(Faults.none());
                for (int run = 0; run < graces; run++) {
                    world.pass(GRACE);
                    world.compact(Faults.none());
                }
            });
            for (int run = 0; run < 3; run++) {
                world.pass(GRACE);
                assertThat(world.compact(faults).isTrouble())
                        .as("asleep before call %d", call)
                        .isFalse();
                assertThat(world.query()).as("asleep before call %d", call).isEqualTo(world.sentIds());
            }
            world.compactFully(Faults.none());

            assertAtRest(world, "asleep before call " + call);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void queriesThatBeginAtAnyCallSeeEveryRowOnceWhileLateRowsCome() throws IOException {
        World world = sealedHour();
        Readers readers = new Readers(world);
        Random random = new Random(3);
        Faults meddling = Faults.beforeEachCall(() -> {
            if (random.nextInt(50) == 0) {
                lateRow(world);
            }
            readers.step();
        });
        int compactions = 0;
        for (int run = 0; compactions < (Sweep.IS_LONG ? 20 : 8); run++) {
            assertThat(run).isLessThan(200);
            readers.finish();
            world.pass(GRACE);
            compactions += (int) world.compact(meddling).partitions().stream()
                    .filter(outcome -> outcome.state() == Outcome.State.COMPACTED)
                    .count();
        }
        assertThat(world.query()).isEqualTo(world.sentIds());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theLeaseOfAProcessThatHasDiedOnThisMachineIsNotWaitedFor() throws IOException {
        World world = sealedHour();
        world.pass(GRACE);
        Faults.dying(() -> world.compact(Faults.crashBefore("^relocate")));
        assertThat(world.compact(Faults.none()).toString())
                .as("its holder lives")
                .contains("its lease lasts until");

        long ended = new ProcessBuilder("true").start().onExit().join().pid();
        try (Stream<Path> files = Files.walk(world.path("_weir/compactions/plans"))) {
            for (Path step : files.filter(Files::isRegularFile).toList()) {
                Files.writeString(
                        step,
                        Files.readString(step)
                                .replace(" " + ProcessHandle.current().pid() + " ", " " + ended + " "));
            }
        }

        assertThat(world.compact(Faults.none()).toString()).contains("readers are on the detour");
    }

    @Test
    void withoutTheDetourSuchQueriesGoWrong() throws IOException {
        World world = sealedHour();
        Table target = world.table(Faults.beforeEachCall(new Readers(world)::step));
        world.pass(GRACE);

        assertThatThrownBy(() -> world.compactor(new Table(
                                target.spec(), target.location(), target.storage(), new HiveFormat(Optional.empty())))
                        .run(Limits.NONE))
                .isInstanceOf(AssertionError.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aCommitThatStandsAtAnyCallWhileACompactorRunsLosesNothing(int runsBefore) throws IOException {
        for (int call = Sweep.first(runsBefore); ; call = Sweep.after(call)) {
            World world = sealedHour();
            for (int run = 0; run < runsBefore; run++) {
                world.pass(GRACE);
                world.compact(Faults.none());
            }
            List<Long> published = world.sentIds();
            Faults faults = Faults.pauseAt(call, () -> {
                for (int run = 0; run < 2; run++) {
                    world.pass(GRACE);
                    world.compact(Faults.none());
                    assertThat(world.query()).doesNotHaveDuplicates().containsAll(published);
                }
            });
            job = world.startJob(faults);
            lateRow(world);
            assertThat(world.query()).as("standing before call %d", call).isEqualTo(world.sentIds());
            world.compactFully(Faults.none());
            world.compactFully(Faults.none());

            assertAtRest(world, "standing before call " + call);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void anUnpartitionedTableTakesAJobThatStartsDuringItsDetour() throws IOException {
        World world = new World(directory, 1);
        job = world.startJob();
        lateRow(world);
        lateRow(world);
        world.pass(GRACE);
        world.compact(Faults.none());
        assertThat(world.metastore.partitionsOf(world.table.name()).get("").path())
                .contains("detours");

        job = world.startJob();
        lateRow(world);
        assertThat(world.query()).isEqualTo(world.sentIds());
        world.compactFully(Faults.none());
        assertThat(world.query()).isEqualTo(world.sentIds());
    }

    @Test
    void aDetourThatWasDroppedAndAPartitionAddedAgainAreReported() throws IOException {
        World world = sealedHour();
        world.pass(GRACE);
        world.compact(Faults.none());
        Location detour = world.metastore
                .partitionsOf(world.table.name())
                .put(hour(10), world.table.location().resolve(hour(10)));
        world.storage()
                .deleteAll(world.storage().list(detour).stream()
                        .map(Storage.Item::location)
                        .toList());

        assertThat(world.compact(Faults.none()).partitions().get(0).detail())
                .contains("home may hold rows that were dropped");
    }

    @Test
    void aHiddenLeftoverInADetourStopsNoLaterCompaction() throws IOException {
        World world = sealedHour();
        world.pass(GRACE);
        world.compact(Faults.none());
        world.storage()
                .put(
                        world.metastore
                                .partitionsOf(world.table.name())
                                .get(hour(10))
                                .resolve(".hive-staging/x"),
                        new byte[1]);
        world.compactFully(Faults.none());
        lateRow(world);
        world.compactFully(Faults.none());

        assertThat(world.files(hour(10))).hasSize(1);
    }

    @Test
    void aPlanFollowsItsTableToAnotherDirectory() throws IOException {
        World world = sealedHour();
        world.pass(GRACE);
        world.compact(Faults.none());
        Path moved = Files.move(world.path(""), directory.resolve("renamed"));

        assertThat(new Plans(world.storage(), new TableDirectory(Location.of(moved)))
                        .latest(hour(10))
                        .orElseThrow()
                        .home())
                .isEqualTo(Location.of(moved).resolve(hour(10)));
    }

    @Test
    void readersLeftAtAClosedDetourAreSentHome() throws IOException {
        World world = sealedHour();
        world.pass(GRACE);
        world.compact(Faults.none());
        Location detour = world.metastore.partitionsOf(world.table.name()).get(hour(10));
        world.compactFully(Faults.none());
        world.metastore.partitionsOf(world.table.name()).put(hour(10), detour);

        world.compact(Faults.none());

        assertAtRest(world, "repaired");
    }

    @ParameterizedTest
    @EnumSource(Stranger.class)
    void whatAnotherWriterDoesBeforeAnyCallStands(Stranger stranger) throws IOException {
        Path theirs = theirFile();
        for (int call = Sweep.first(stranger.ordinal()); ; call = Sweep.after(call)) {
            World world = sealedHour();
            List<Long> expected = new ArrayList<>();
            Faults faults = Faults.pauseAt(call, () -> expected.addAll(stranger.act(world, hour(10), theirs)));
            world.compactFully(faults);
            world.compactFully(Faults.none());
            if (faults.endsSweep()) {
                return;
            }
            assertThat(world.query()).as("before call %d", call).isEqualTo(expected);
        }
    }

    /** A file that holds the row {@link Stranger#ID}. */
    private Path theirFile() throws IOException {
        World world = new World(directory.resolve("theirs"), 1);
        world.kafka.send(0, "{\"id\":" + Stranger.ID + "}");
        world.startJob().advance();
        return Path.of(world.files("").get(0).location().path());
    }

    /** Hour 10, sealed, with three files. */
    private World sealedHour() throws IOException {
        World world = new World(directory.resolve("world-" + ++worlds), 1, HOURLY, "seal: {idle: 0s}");
        world.setClock("11:10");
        job = world.startJob();
        for (int file = 0; file < 3; file++) {
            lateRow(world);
        }
        return world;
    }

    private void lateRow(World world) throws IOException {
        world.send(0, "10:30");
        job.advance();
    }

    private static void assertAtRest(World world, String story) throws IOException {
        assertThat(world.query()).as(story).isEqualTo(world.sentIds());
        assertThat(world.metastore.partitionsOf(world.table.name()).get(hour(10)))
                .as(story)
                .isEqualTo(world.table.location().resolve(hour(10)));
        assertThat(world.leftovers()).as(story).isEmpty();
        FileSet change = new Plans(world.storage(), world.table.directory())
                .latest(hour(10))
                .orElseThrow()
                .past()
                .change();
        assertThat(FileSet.of(world.files(hour(10))))
                .as(story)
                .isEqualTo(world.state().partitions().get(hour(10)).contents().plus(change));
    }
}
