package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.hive.metastore.HiveTable;
import dev.weir.model.schema.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One ledger for one table, through second tables, renames and drops. */
class OwnershipTest {
    private static final TableName OLD = TableName.parse("web.events");

    @TempDir
    Path directory;

    @Test
    void aSecondTableAtOneLocationIsRefusedByEveryCommand() throws IOException {
        World world = written();
        world.edit("name: web.events", "name: web.other");

        for (ThrowingCallable command : List.<ThrowingCallable>of(
                world::startJob,
                world::standing,
                () -> world.compact(Faults.none()),
                () -> world.accept(Faults.none()))) {
            assertThatThrownBy(command)
                    .hasMessageContaining("Table web.other cannot be at")
                    .hasMessageContaining("holds table web.events");
        }
        assertThat(world.metastore.table(world.table.name())).isEmpty();
    }

    @Test
    void anotherNameInTheMetastoreForThatLocationIsNotCompacted() throws IOException {
        World world = written();
        world.edit("name: web.events", "name: web.alias");
        world.metastore.create(HiveTable.of(world.table));

        assertThatThrownBy(
                        () -> world.compactor(world.othersTable(world.table.location(), Optional.of(world.metastore))))
                .hasMessageContaining("holds table web.events");
    }

    @ParameterizedTest
    @CsvSource({"lake/events, lake/events/inner", "lake/events, lake/events_rejects/inner", "lake/events, lake"})
    void aTableInsideAnotherOrAroundItIsRefused(String first, String second) throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.edit("location: events", "location: " + first);
        world.startJob();
        world.edit("location: " + first, "location: " + second);
        world.edit("name: web.events", "name: web.other");

        assertThatThrownBy(world::startJob)
                .hasMessageContaining("overlaps with the table at")
                .hasMessageContaining(first);
    }

    @ParameterizedTest
    @ValueSource(strings = {"web.clicks", "archive.events"})
    void aTableThatIsRenamedDuringADetourGoesOnUnderItsNewNameAlone(String name) throws IOException {
        World world = written();
        world.pass(Duration.ofHours(2));
        world.compact(Faults.none());
        assertThat(world.metastore.partitionsOf(OLD).get(hour(10)).path()).contains("detours");
        world.metastore.rename(OLD, TableName.parse(name));
        world.send(0, "10:30");

        assertThatThrownBy(world::startJob)
                .hasMessageContaining("has been renamed to " + name)
                .hasMessageContaining("write `name: " + name + "`");
        assertThatThrownBy(() -> world.compactFully(Faults.none())).hasMessageContaining("has been renamed");
        assertThat(world.metastore.table(OLD)).isEmpty();

        world.edit("name: web.events", "name: " + name);
        world.startJob().advance();
        world.compactFully(Faults.none());
        assertThat(world.query()).isEqualTo(world.sentIds());
        assertThat(world.findings(Faults.none())).isEmpty();

        world.edit("name: " + name, "name: web.events");
        assertThatThrownBy(world::startJob).hasMessageContaining("holds table " + name);
    }

    @Test
    void aTableThatWasDroppedIsMadeAgainAndTakesANewNameOnlyOnceThatIsAccepted() throws IOException {
        World world = written();
        world.metastore.drop(OLD);
        world.startJob();
        assertThat(world.query()).isEqualTo(world.sentIds());

        world.metastore.drop(OLD);
        world.edit("name: web.events", "name: web.clicks");
        assertThatThrownBy(world::startJob)
                .hasMessageContaining("If it is that same table under a new name, run `weir accept`");

        assertThat(world.accept(Faults.none()).accepted())
                .anyMatch(line -> line.contains("of table web.events are to be this table's"));
        world.send(0, "10:30");
        world.startJob().advance();
        assertThat(world.query()).isEqualTo(world.sentIds());
    }

    @Test
    void aReleasedLedgerIsRefusedToAnotherTableAndNamesItsOwnFromItsNextOpen() throws IOException {
        World world = ReleasedTables.withEveryEntry(directory);
        assertThat(world.state().owner()).isEmpty();

        world.edit("name: web.events", "name: web.other");
        world.edit("topics: [events]", "topics: [other]");
        assertThatThrownBy(world::startJob).hasMessageContaining("holds table web.events");

        world.edit("name: web.other", "name: web.events");
        world.edit("topics: [other]", "topics: [events]");
        world.startJob();
        assertThat(world.state().owner()).contains("web.events");
        assertThat(world.path("_WEIR_HEAD")).content().startsWith("{\"version\":1,");
    }

    /** Hour 10 is sealed, with two files. */
    private World written() throws IOException {
        World world = new World(directory, 1, HOURLY, "seal: {idle: 0s}");
        world.setClock("11:10");
        Job job = world.startJob();
        for (int file = 0; file < 2; file++) {
            world.send(0, "10:10");
            job.advance();
        }
        return world;
    }
}
