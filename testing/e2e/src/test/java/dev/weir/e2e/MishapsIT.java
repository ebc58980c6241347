package dev.weir.e2e;

import static dev.weir.e2e.Scenario.ids;
import static dev.weir.e2e.Scenario.row;
import static dev.weir.e2e.Scenario.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testbed.Child;
import dev.weir.testbed.TableFiles;
import java.io.File;
import java.io.IOException;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What operators do to a table by mistake, and what the commands then say. */
class MishapsIT {
    @AutoClose
    private final Scenario scenario = new Scenario();

    MishapsIT() throws IOException {}

    @Test
    void aRestoredLedgerARenameAndASecondTableAtOneLocationDoubleAndMixNothing() throws IOException {
        scenario.hourlyTables(1, "", "restored", "old");
        for (int commit = 0; commit < 2; commit++) {
            scenario.send("restored", 0, rows(1000 * commit, 1000 * commit + 1000, "10:00"));
            scenario.send("old", 0, row(commit, "10:00"), row(10 + commit, "12:00"));
            scenario.ingest();
            if (commit == 0) {
                FileUtils.copyDirectory(
                        weirOf("restored"), scenario.directory.resolve("backup").toFile());
            }
        }
        assertThat(scenario.run("compact", "--table", "old", "--min-age", "0s")
                        .succeeded()
                        .out())
                .contains("on the detour");
        FileUtils.deleteDirectory(weirOf("restored"));
        FileUtils.moveDirectory(scenario.directory.resolve("backup").toFile(), weirOf("restored"));
        scenario.sql("ALTER TABLE $.old RENAME TO $.renamed");
        scenario.send("restored", 0, row(2000, "10:00"));

        Child.Result refused = scenario.run("ingest", "--until-caught-up");
        assertThat(refused.status()).isOne();
        assertThat(refused.err()).contains("restored is older than its files", "weir accept");

        assertThat(scenario.run("accept", "--table", "restored").succeeded().out())
                .contains("They committed 1,000 records");
        Child.Result paused = scenario.run("ingest", "--until-caught-up");
        assertThat(paused.status()).isOne();
        assertThat(paused.out())
                .contains("restored: committed 1 record ", "old is paused", scenario.named("write `name: $.renamed`"));
        assertThat(scenario.ids("restored")).isEqualTo(ids(0, 2001));

        scenario.rewrite(scenario.named("$.old,"), scenario.named("$.renamed,"));
        scenario.send("old", 0, row(2, "10:00"));
        scenario.ingest();
        scenario.run("compact", "--table", "renamed", "--grace", "0s").succeeded();
        assertThat(scenario.ids("renamed")).containsExactly(0L, 1L, 2L, 10L, 11L);
        scenario.run("verify", "--deep").succeeded();

        scenario.createTopic("second", 1);
        scenario.pipeline(
                "tables: [{name: $.second, topics: [$_second], location: old, columns: [id BIGINT, ts TIMESTAMP], partition-by: "
                        + Scenario.HOURLY + "}]");
        Child.Result second = scenario.run("ingest", "--until-caught-up");
        assertThat(second.status()).isEqualTo(2);
        assertThat(second.err()).contains(scenario.named("which holds table $.renamed"));
    }

    @Test
    void noCommandVouchesForWhatIsGoneOrPassesOverAMistypedSetting() throws IOException {
        scenario.hourlyTables(2, "defaults: {start: earliest}", "events", "lost");
        scenario.rewrite("ts TIMESTAMP", "ts TIMESTAMP, note STRING");
        scenario.send("events", 0, row(0, "10:00"), row(1, "10:10"), row(2, "10:20"), row(3, "16:00"));
        scenario.send("events", 1, row(4, "12:00"));
        scenario.send("lost", 0, row(0, "10:00"));
        assertThat(scenario.run("ingest", "--until-caught-up").succeeded().out())
                .contains("No record had a value for note");
        FileUtils.deleteDirectory(
                scenario.files("events").root().resolve(TableFiles.hour(10)).toFile());
        FileUtils.deleteDirectory(weirOf("lost"));

        Child.Result waited = scenario.run("wait", "--table", "events", TableFiles.hour(10));
        assertThat(waited.status()).isOne();
        assertThat(waited.out()).contains("is not complete", "hr=10 are gone");
        Child.Result status = scenario.run("status");
        assertThat(status.status()).isOne();
        assertThat(status.err()).contains(scenario.named("The ledger of table $.lost is gone"));
        assertThat(status.out())
                .contains(
                        scenario.named("in the slowest Kafka partition, $_events partition 1"),
                        "note (NULL in the last 5 rows)");

        scenario.rewrite("start: earliest", "start: latest");
        scenario.rewrite("kafka: {", "kafka: {properties: {securty.protocol: SSL}, ");
        scenario.send("events", 0, row(5, "10:30"));
        assertThat(scenario.run("ingest", "--until-caught-up", "--table", "events")
                        .succeeded()
                        .err())
                .contains(
                        "does not know securty.protocol",
                        "nearest that it knows is security.protocol",
                        "`start` of table",
                        "hr=10/_SUCCESS is withheld");
        assertThat(scenario.files("events").success(TableFiles.hour(10))).isEmpty();

        scenario.run("accept", "--table", "events").succeeded();
        assertThat(scenario.run("verify", "--table", "events").succeeded().out())
                .contains("verified 3 rows in 3 partitions, after accepted changes removed 3");
    }

    private File weirOf(String table) {
        return scenario.files(table).root().resolve("_weir").toFile();
    }
}
