package dev.weir.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testbed.Checkout;
import dev.weir.testbed.Child;
import dev.weir.testbed.FlinkCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The job jar on a Flink cluster, whose client sees nothing of what the job's own processes report. */
class ClusterIT {
    @AutoClose
    private final Scenario scenario = new Scenario();

    ClusterIT() throws IOException {}

    @Test
    void aRunUntilCaughtUpFailsIfATableIsPaused() throws Exception {
        scenario.hourlyTables(1, "", "moved", "events");
        scenario.ingest();
        scenario.sql("ALTER TABLE $.moved ADD PARTITION (dt='2026-01-31', hr='10') LOCATION '"
                + scenario.directory.resolve("elsewhere") + "'");
        scenario.send("moved", 0, Scenario.row(0, "10:00"));
        scenario.send("events", 0, Scenario.rows(0, 3, "10:00"));

        try (FlinkCluster cluster =
                new FlinkCluster(Files.createDirectories(scenario.directory.resolve("flink")), Map.of(), Map.of())) {
            Child.Result result = cluster.flink(
                            scenario.directory, "run", Checkout.jobJar(), "ingest", scenario.file, "--until-caught-up")
                    .await();

            assertThat(result.out()).contains("events: committed 3 records", "where queries would not see Weir's rows");
            assertThat(result.status()).isOne();
        }
    }
}
