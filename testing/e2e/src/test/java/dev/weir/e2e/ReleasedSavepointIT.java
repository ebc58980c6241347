package dev.weir.e2e;

import static dev.weir.testbed.TableFiles.hour;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.testbed.Child;
import dev.weir.testbed.TableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A savepoint of release 0.1.0. The ids 0 to 2 are in the ledger, 3 to 6 are its pending batch, and 5 is a reject. */
class ReleasedSavepointIT {
    private static final String TOPIC = "released_events";

    @AutoClose
    private final Scenario scenario = new Scenario();

    ReleasedSavepointIT() throws IOException {}

    @Test
    void aScriptResumesFromItCommitsThePendingBatchAndStoresEachRowOnce() throws IOException, SQLException {
        TableFiles table = ReleasedSqlTable.unpack(scenario);
        assertThat(table.entries())
                .extracting(entry -> entry.get("type").asText())
                .containsExactly("open", "insert", "open");
        assertThat(ids(table)).containsExactly(0L, 1L, 2L);
        Stack.kafka().create(TOPIC, 1);
        Stack.kafka().send(TOPIC, 0, Files.readAllLines(scenario.directory.resolve("records.jsonl")));
        Stack.kafka().send(TOPIC, 0, List.of("{\"id\":7,\"ts\":\"2026-01-31 12:10:00\"}"));
        scenario.environment.putAll(Map.of(
                "KAFKA", Stack.kafka().address(), "OUT", table.root().toString(), "INTERVAL", "1s", "REST_PORT", "0"));

        Child job = scenario.weir("sql", "events.sql");
        job.awaitThat("the hour that the new record seals", () -> table.isSealed(11));
        assertThat(job.stop().succeeded().err()).contains("savepoint-0c82b7-48a10272a693");

        assertThat(ids(table)).containsExactly(0L, 1L, 2L, 3L, 4L, 6L, 7L);
        assertThat(table.entries())
                .extracting(entry -> entry.path("batch").asText())
                .containsOnlyOnce("a30bbef7-0360-4168-b95f-2eca6b5a5550");
        assertThat(table.success(hour(9)).orElseThrow().toString()).contains("\"rows\":3,", "\"revision\":2,");
        assertThat(table.success(hour(10)).orElseThrow().toString()).contains("\"rows\":2,", "\"revision\":1,");
        JsonNode totals =
                scenario.run("verify", "--deep", "--json").succeeded().json().at("/tables/0/totals");
        assertThat(List.of("records", "rows", "rejects"))
                .extracting(count -> totals.get(count).asInt())
                .containsExactly(8, 7, 1);
    }

    /** By DuckDB, as the table is only a path. */
    private static List<Long> ids(TableFiles table) throws IOException, SQLException {
        List<Long> ids = new ArrayList<>();
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = database.prepareStatement("SELECT id FROM read_parquet(?)")) {
            for (Path file : table.data()) {
                query.setString(1, file.toString());
                try (ResultSet rows = query.executeQuery()) {
                    while (rows.next()) {
                        ids.add(rows.getLong(1));
                    }
                }
            }
        }
        return ids.stream().sorted().toList();
    }
}
