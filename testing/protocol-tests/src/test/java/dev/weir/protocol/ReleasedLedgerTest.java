package dev.weir.protocol;

import static dev.weir.protocol.ReleasedTables.filesUnder;
import static dev.weir.protocol.ReleasedTables.json;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.ledger.TableState;
import dev.weir.model.Counts;
import dev.weir.operations.rejects.RejectFiles;
import dev.weir.operations.rejects.RejectListing;
import dev.weir.operations.rejects.Replayer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A ledger that release 0.1.0 wrote. Of the ids 0 to 12, 2 and 7 were in dropped partitions, and 10 is a reject. */
class ReleasedLedgerTest {
    private static final String ENTRIES = "_weir/ledger/000000000/";
    private static final String TOO_OLD = "column ts is before the table's `oldest`";

    private World world;

    @BeforeEach
    void unpack(@TempDir Path directory) throws IOException {
        world = ReleasedTables.withEveryEntry(directory);
    }

    @Test
    void everyKindOfEntryComesBeforeTheSummaryAndAfterIt() throws IOException {
        List<String> types = new ArrayList<>();
        for (Path file : filesUnder(world.path(ENTRIES))) {
            types.add(json(file).path("type").asText("summary"));
        }

        assertThat(types.indexOf("summary")).isEqualTo(100);
        assertThat(types.subList(0, 100)).containsOnly("open", "commit", "replay", "pause", "accept");
        assertThat(types.subList(101, 111)).containsOnly("open", "commit", "replay", "pause", "accept");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itAddsUpTheSameWithAndWithoutItsSummary(boolean hasSummary) throws IOException {
        if (!hasSummary) {
            Files.delete(world.path(ENTRIES + "000000000100.summary.json"));
        }
        TableState state = world.state();

        assertThat(state.head()).isEqualTo(110);
        assertThat(state.totals()).isEqualTo(new Counts(2104, 12, 2001, 91));
        assertThat(state.lateRows()).isEqualTo(4);
        assertThat(state.cursors().values())
                .extracting(cursor -> cursor.position().offset())
                .containsExactly(2008L, 98L);
        assertThat(state.partitions().entrySet())
                .extracting(
                        partition -> partition.getKey(),
                        partition -> partition.getValue().rows(),
                        partition -> partition.getValue().isSealed())
                .containsExactly(
                        tuple(hour(3), 1L, true),
                        tuple(hour(4), 1L, true),
                        tuple(hour(8), 0L, true),
                        tuple(hour(9), 0L, true),
                        tuple(hour(10), 3L, true),
                        tuple(hour(11), 4L, true),
                        tuple(hour(12), 1L, false));
        assertThat(state.sealedThrough()).contains(World.at("2026-01-31T12:11:00.003Z"));
        assertThat(state.unknownKeys()).containsExactly(entry("other", 2000L));
        assertThat(state.rejectReasons()).containsExactly(entry(TOO_OLD, 3L), entry("no event time", 2000L));
        assertThat(state.pause()).isEmpty();
    }

    @Test
    void verifyPassesOnceTheLastCommitIsFinishedAndStillFindsALostFile() throws IOException {
        assertThat(world.findings(Faults.none())).singleElement().asString().contains("entry 110 is unfinished");
        world.startJob();
        assertThat(world.findings(Faults.none())).isEmpty();

        world.storage().delete(world.files(hour(4)).get(0).location());
        assertThat(world.findings(Faults.none())).singleElement().asString().contains("hr=04", "is missing");
    }

    @Test
    void aJobFinishesTheLastCommitAndGoesOnWithEachRecordOnce() throws IOException {
        assertThat(world.query()).containsExactly(0L, 1L, 3L, 4L, 5L, 6L, 8L, 9L);
        send(0, 13, "12:10");
        send(1, 14, "12:15");
        world.startJob().advance();
        world.setClock("13:10");
        world.startJob().advance();

        assertThat(world.query()).containsExactly(0L, 1L, 3L, 4L, 5L, 6L, 8L, 9L, 11L, 12L, 13L, 14L);
        assertThat(world.state().totals()).isEqualTo(new Counts(2106, 14, 2001, 91));
        assertSuccess(11, 4, 3);
        assertSuccess(12, 3, 1);
        assertThat(world.staged()).isEmpty();
        assertThat(world.findings(Faults.none())).isEmpty();
    }

    @Test
    void aLateRowRevisesTheOldSuccessFileAndKeepsItsFields() throws IOException {
        JsonNode before = assertSuccess(10, 3, 2);
        send(0, 13, "10:50");
        world.startJob().advance();

        JsonNode after = assertSuccess(10, 4, 3);
        assertThat(after.fieldNames()).toIterable().containsAll(before::fieldNames);
        assertThat(after.get("version").asInt()).isOne();
        assertThat(after.get("sealed_at").asText()).isEqualTo("2026-01-31T11:10:00.001Z");
        assertThat(after.get("sealed_by").asText()).isEqualTo("idleness");
        assertThat(after.get("revised_at").asText()).startsWith("2026-01-31T12:17:00");
        assertThat(after.get("entry").asLong()).isGreaterThan(110);
    }

    @Test
    void itsRejectsAreListedAndReplayed() throws IOException {
        world.startJob();
        assertThat(RejectListing.of(rejects(), "", 0).reasons())
                .extracting(RejectListing.Kind::reason, RejectListing.Kind::rejects)
                .containsExactly(tuple("no event time", 2000L), tuple(TOO_OLD, 1L));

        world.edit("oldest: 2026-01-31 05:00", "");
        new Replayer(rejects(), world).replay();

        assertThat(world.query()).containsExactly(0L, 1L, 3L, 4L, 5L, 6L, 8L, 9L, 10L, 11L, 12L);
        assertThat(RejectListing.of(rejects(), "", 0).rejects()).isEqualTo(2000);
        assertThat(world.findings(Faults.none())).isEmpty();
    }

    private RejectFiles rejects() throws IOException {
        return new RejectFiles(world.table(Faults.none()), LocalDate.MIN);
    }

    private void send(int partition, long id, String time) {
        world.kafka.send(partition, "{\"id\":" + id + ",\"ts\":\"" + World.at(time) + "\"}");
    }

    private JsonNode assertSuccess(int hour, long rows, int revision) throws IOException {
        JsonNode success = json(world.path(hour(hour) + "/_SUCCESS"));
        assertThat(success.get("rows").asLong()).as("rows of %s", success).isEqualTo(rows);
        assertThat(success.get("revision").asInt())
                .as("revision of %s", success)
                .isEqualTo(revision);
        return success;
    }
}
