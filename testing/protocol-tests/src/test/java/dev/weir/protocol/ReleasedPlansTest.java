package dev.weir.protocol;

import static dev.weir.protocol.ReleasedTables.filesUnder;
import static dev.weir.protocol.ReleasedTables.json;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compaction plans that release 0.1.0 left, one in each phase. */
class ReleasedPlansTest {
    private World world;

    @BeforeEach
    void unpack(@TempDir Path directory) throws IOException {
        world = ReleasedTables.withEveryPhase(directory);
    }

    @Test
    void verifyPassesWithAPlanInEachPhaseAndExpiredRejects() throws IOException {
        assertThat(phases()).containsExactly("merge", "out", "away", "back", "replaced", "home", "closed", "abandoned");
        assertThat(json(world.path("_weir/compactions/rejects-expiry.json"))
                        .get("before")
                        .asText())
                .isEqualTo("2026-01-30");
        assertThat(world.path("_weir/compactions/survey.json")).exists();

        assertThat(world.query()).isEqualTo(ids(24));
        assertThat(world.findings(Faults.none())).isEmpty();
    }

    @Test
    void eachPlanGoesOnWithTheFilesThatItHadMerged() throws IOException {
        world.pass(Duration.ofMinutes(15));
        assertThat(world.compact(Faults.none()).isTrouble()).isFalse();

        // The leases have run out, and the grace periods have not.
        assertThat(phases()).startsWith("away", "away", "away", "home", "home", "home", "closed");
        assertThat(world.query()).isEqualTo(ids(24));
        assertThat(world.findings(Faults.none())).isEmpty();
    }

    @Test
    void compactionTakesEachPlanToItsEndWithEveryRowOnceWhileLateRowsCome() throws IOException {
        Job job = world.startJob();
        for (int hour = 0; hour < 8; hour++) {
            world.kafka.send(0, "{\"id\":" + (24 + hour) + ",\"ts\":\"2026-01-31T0" + hour + ":45:00Z\"}");
        }
        job.advance();
        assertThat(world.query()).isEqualTo(ids(32));

        for (int run = 0; run < 6; run++) {
            world.pass(Duration.ofHours(2));
            assertThat(world.compact(Faults.none()).isTrouble()).isFalse();
            assertThat(world.query()).as("after run %d", run).isEqualTo(ids(32));
            assertThat(world.findings(Faults.none())).as("after run %d", run).isEmpty();
        }

        assertThat(phases()).hasSize(8).containsOnly("closed");
        assertThat(world.leftovers()).containsExactly("compactions/rejects-expiry.json");
        for (int hour = 0; hour < 8; hour++) {
            assertThat(world.files(hour(hour))).as(hour(hour)).hasSize(1);
            assertThat(world.metastore.partitionsOf(world.table.name()))
                    .containsEntry(hour(hour), world.table.location().resolve(hour(hour)));
        }
    }

    /** The phase of each partition's last step, by hour. */
    private List<String> phases() throws IOException {
        Map<String, String> phases = new TreeMap<>();
        for (Path file : filesUnder(world.path("_weir/compactions/plans"))) {
            JsonNode step = json(file);
            phases.put(step.get("partition").asText(), step.get("phase").asText());
        }
        return new ArrayList<>(phases.values());
    }

    private static List<Long> ids(int count) {
        return LongStream.range(0, count).boxed().toList();
    }
}
