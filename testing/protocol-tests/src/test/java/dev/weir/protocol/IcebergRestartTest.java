package dev.weir.protocol;

import static dev.weir.protocol.World.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ledger.table.EndOfRun;
import dev.weir.model.Counts;
import dev.weir.operations.rejects.RejectFiles;
import dev.weir.operations.rejects.Replayer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole runs of the job and of a replay on an Iceberg table, with a fault at each call to the catalog in turn. */
class IcebergRestartTest {
    enum Fault {
        CRASH,
        LOST_ANSWER,
        /** A new run of the job opens the table and commits. */
        NEW_RUN,
        /** Another engine commits a snapshot. */
        OTHER_ENGINE
    }

    @TempDir
    Path directory;

    private World world;
    private int worlds;

    @ParameterizedTest
    @EnumSource
    void aRunStoresEachRecordOnceInOneSnapshotForEachEntry(Fault fault) throws IOException {
        for (int call = 1; ; call++) {
            busyWorld();
            Faults faults = at(call, fault);

            surviving(() -> {
                Job job = world.startJob(world.withCatalogFaults(faults)).advance();
                world.send(0, "10:30");
                job.advance();
            });
            world.startJob().advance();

            String story = fault + " at call " + call;
            long rows = world.sentIds().size();
            assertThat(world.state().totals()).as(story).isEqualTo(new Counts(rows + 1, rows, 1, 0));
            assertSettled(story);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReplayStoresEachRejectOnce(Fault fault) throws IOException {
        for (int call = Sweep.first(fault.ordinal()); ; call = Sweep.after(call)) {
            busyWorld("oldest: 2026-01-31 10:20");
            world.startJob().advance();
            world.edit("oldest: 2026-01-31 10:20", "");
            Faults faults = at(call, fault);

            surviving(() -> replay(faults));
            replay(Faults.none());

            assertThat(world.state().statistics().replayedRejects()).isOne();
            assertSettled(fault + " at call " + call);
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    @Test
    void aCommitThatIsSentTwiceAndSoConflictsWithItselfIsOneSnapshot() throws IOException {
        busyWorld();
        Job job = world.startJob();
        world.iceberg.repeatsCommits = true;

        job.advance();

        assertThat(world.iceberg.load(world.table.name()).snapshots()).hasSize(1);
        assertSettled("each commit sent twice");
    }

    @Test
    void verifyPassesThoughTheJobCommitsBetweenAnyTwoOfItsCalls() throws IOException {
        for (int call = 1; ; call++) {
            busyWorld();
            Job job = world.startJob().advance();
            Faults faults = Faults.pauseAt(call, () -> {
                world.send(0, "10:30");
                world.kafka.send(0, "{");
                job.advance();
            });

            assertThat(world.findings(faults)).as("before call %d", call).isEmpty();
            if (faults.endsSweep()) {
                return;
            }
        }
    }

    private Faults at(int call, Fault fault) {
        return switch (fault) {
            case CRASH -> Faults.crashAt(call);
            case LOST_ANSWER -> Faults.loseAnswerAt(call);
            case NEW_RUN -> Faults.pauseAt(call, () -> world.startJob().advance());
            case OTHER_ENGINE ->
                Faults.pauseAt(call, () -> world.iceberg.tables.keySet().forEach(table -> world.iceberg
                        .direct()
                        .loadTable(table)
                        .newAppend()
                        .commit()));
        };
    }

    /** Rows for two hours, of which the first is complete, and a reject. */
    private void busyWorld(String... keys) {
        world = new World(
                directory.resolve("world-" + ++worlds),
                1,
                ICEBERG,
                "partition-by: [hour(ts)]",
                String.join("\n", keys));
        world.setClock("11:30");
        world.send(0, "10:10", "10:50", "11:20");
        world.kafka.send(0, "{");
    }

    private void replay(Faults faults) throws IOException {
        new Replayer(new RejectFiles(world.withCatalogFaults(faults), LocalDate.MIN), world).replay();
    }

    private static void surviving(Faults.Step process) {
        try {
            Faults.surviving(process);
        } catch (EndOfRun superseded) {
            assertThat(superseded).hasMessageContaining("A newer copy of the job");
        }
    }

    private void assertSettled(String story) throws IOException {
        var table = world.iceberg.load(world.table.name());
        assertThat(world.query()).as(story).isEqualTo(world.sentIds());
        assertThat(new IcebergQuery(world.iceberg.load(world.table.name().rejects())).read("kafka_offset"))
                .as(story)
                .containsExactly("3");
        assertThat(table.properties()).as(story).containsEntry("weir.sealed-through", "2026-01-31T11:00:00Z");
        assertThat(table.snapshots())
                .as(story)
                .extracting(Snapshot::summary)
                .filteredOn(summary -> summary.containsKey("weir.entry"))
                .extracting(summary -> summary.get("weir.entry"))
                .isNotEmpty()
                .doesNotHaveDuplicates();
        assertThat(world.findings(Faults.none())).as(story).isEmpty();
    }
}
