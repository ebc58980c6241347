package dev.weir.e2e;

import static dev.weir.e2e.Scenario.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testbed.Child;
import dev.weir.testbed.TableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Weir's own tables, compacted while they are written and read. */
class CompactionIT {
    private static final Duration GRACE = Duration.ofSeconds(6);
    private static final int HOURS = 10;

    @AutoClose
    private final Scenario scenario = new Scenario();

    private final TableFiles events = scenario.files("events");

    CompactionIT() throws IOException {}

    @Test
    @Tag("long")
    void aReaderSeesEveryPublishedRowOnceWithTheDetourAndNotWithout() throws Exception {
        scenario.hourlyTables(
                1, "parallelism: 1\ndefaults: {commit: {interval: 2s}, compaction: {min-files: 2}}", "events");
        long sent;
        Child job = scenario.start("ingest");
        try (LiveProducer producer = new LiveProducer(
                Stack.kafka(), scenario.topic("events"), 1, id -> LiveProducer.inOrder(id % HOURS * 1200))) {
            job.awaitThat("some commits", () -> events.entries().size() > 3);
            scenario.ids("events");
            int compactions = 0;
            while (compactions < 20) {
                Child compactor = scenario.start(
                        "compact", "--min-age", "0s", "--grace", GRACE.toSeconds() + "s", "--wait", "--json");
                assertThat(faultsWhile(compactor)).isEmpty();
                compactions += Collections.frequency(
                        compactor.await().succeeded().json().findValuesAsText("state"), "compacted");
            }
            assertThat(events.success(TableFiles.hour(0))
                            .orElseThrow()
                            .get("revision")
                            .asInt())
                    .as("late rows came")
                    .isGreaterThan(10);

            List<String> faults = new ArrayList<>();
            for (int round = 0; round < 10 && faults.isEmpty(); round++) {
                faults.addAll(faultsWhile(scenario.weir("compact", "--location", events.root(), "--min-age", "0s")));
            }
            assertThat(faults).as("in place, with no detour").isNotEmpty();
            sent = producer.stop();
        }
        job.awaitThat("every row", () -> events.committedRecords() == sent);
        job.stop().succeeded();
        assertThat(scenario.ids("events")).isEqualTo(ids(0, sent));
    }

    @Test
    @Tag("long")
    @EnabledOnOs(OS.LINUX)
    void theNextRunWaitsForTheLeaseOfAPausedCompactorButNotOfAKilledOne() throws IOException {
        scenario.hourlyTables(2, "defaults: {compaction: {min-files: 2, min-age: 0s, grace: 0s}}", "events");
        for (int id = 0; id < 2 * HOURS; id++) {
            scenario.send("events", id % 2, Scenario.row(id, "%02d:00".formatted(id / 2)));
        }
        scenario.ingest();

        try (Child first = scenario.start("compact")) {
            Path plans = events.root().resolve("_weir/compactions/plans");
            // The first plan is whole once a second has its directory.
            first.awaitThat(
                    "two plans", () -> Files.exists(plans) && plans.toFile().list().length > 1);
            first.signal("STOP");
            assertThat(scenario.run("compact").out()).contains("its lease lasts until");
        }

        assertThat(scenario.run("compact").succeeded().out()).doesNotContain("lease");
        assertThat(events.data()).hasSize(HOURS);
        assertThat(scenario.ids("events")).isEqualTo(ids(0, 2 * HOURS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void everyValueSurvivesAndASecondRunHasNothingToDo(String format) throws IOException {
        scenario.createTopic("types", 2);
        scenario.pipeline(
                "tables: [{name: $.types, topics: [$_types], location: events, time-zone: America/New_York, stored-as: %s, columns: %s}]"
                        .formatted(format, EveryType.COLUMNS));
        scenario.send("types", 0, EveryType.RECORDS.subList(0, 1));
        scenario.send("types", 1, EveryType.RECORDS.subList(1, 4));
        scenario.ingest();

        assertThat(scenario.run("compact", "--min-age", "0s", "--dry-run")
                        .succeeded()
                        .out())
                .contains("1 partition planned");
        assertThat(events.data()).hasSize(2);
        assertThat(scenario.run("compact", "--min-age", "0s", "--grace", "0s")
                        .succeeded()
                        .out())
                .contains("1 partition compacted");
        assertThat(events.data()).hasSize(1);
        assertThat(EveryType.withoutNullColumns(scenario.sql("SELECT * FROM $.types ORDER BY id")))
                .isEqualTo(EveryType.shown());
        assertThat(scenario.run("compact", "--min-age", "0s").succeeded().out()).endsWith("nothing to do\n");
    }

    @Test
    void anUnpartitionedTableTakesAJobThatStartsDuringItsDetour() throws IOException {
        scenario.createTopic("events", 2);
        scenario.pipeline("tables: [{name: $.events, topics: [$_events], columns: [id BIGINT]}]");
        scenario.send("events", 0, Scenario.rows(0, 5, "10:00"));
        scenario.send("events", 1, Scenario.rows(5, 10, "10:00"));
        scenario.ingest();
        scenario.sql("ANALYZE TABLE $.events COMPUTE STATISTICS");
        assertThat(described()).contains("10 rows");
        assertThat(scenario.run("compact", "--min-age", "0s").succeeded().out()).contains("readers are on the detour");
        assertThat(described()).contains("_weir/compactions/detours").doesNotContain("10 rows");

        scenario.send("events", 0, Scenario.row(10, "10:00"));
        scenario.ingest();
        assertThat(scenario.ids("events")).isEqualTo(ids(0, 11));
        scenario.run("compact", "--grace", "0s").succeeded();
        assertThat(scenario.ids("events")).isEqualTo(ids(0, 11));
        assertThat(described()).doesNotContain("detours");

        scenario.sql("ANALYZE TABLE $.events COMPUTE STATISTICS");
        assertThat(described()).contains("11 rows");
        scenario.send("events", 0, Scenario.row(11, "10:00"));
        scenario.ingest();
        assertThat(described()).doesNotContain("11 rows");
    }

    private String described() throws IOException {
        return scenario.sql("DESCRIBE EXTENDED $.events").toString();
    }

    /** Has Spark query in a loop. A query that outlasts the grace period is promised nothing. */
    private List<String> faultsWhile(Child compactor) {
        List<String> faults = new ArrayList<>();
        int judged = 0;
        while (compactor.isAlive() || judged == 0) {
            long published = events.publishedRecords();
            long start = System.nanoTime();
            String fault;
            try {
                List<Long> found = scenario.ids("events");
                fault = Set.copyOf(found).size() < found.size()
                        ? "a row twice"
                        : found.size() < published
                                        || !found.subList(0, (int) published).equals(ids(0, published))
                                ? "a row missing"
                                : null;
            } catch (IOException | IllegalStateException failure) {
                fault = failure.getMessage();
            }
            if (System.nanoTime() - start < GRACE.toNanos()) {
                judged++;
                Optional.ofNullable(fault).ifPresent(faults::add);
            }
        }
        return faults;
    }
}
