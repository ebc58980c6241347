package dev.weir.e2e;

import static dev.weir.e2e.Scenario.ids;
import static dev.weir.e2e.Scenario.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testbed.Child;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("it kills the shared metastore and store")
class OutageIT {
    /** {@code testing/e2e/fault-run} makes it two minutes. */
    private static final Duration OUTAGE = Duration.ofSeconds(Integer.getInteger("weir.outage", 15));

    @AutoClose
    private final Scenario scenario = new Scenario();

    OutageIT() throws IOException {}

    @Test
    void aMetastoreAndAStoreThatAreDownAreWaitedFor() throws Exception {
        scenario.hourlyTables(
                1,
                "defaults: {commit: {interval: 200ms}}\nflink: {restart-strategy.exponential-delay.max-backoff: 5s}",
                "events");
        scenario.useS3("s3a");
        scenario.send("events", 0, rows(0, 5, "10:00"));
        Child job = scenario.start("ingest");
        job.awaitThat("a commit", () -> scenario.reportedOffsets() == 5);
        try {
            Stack.metastoreServer().close();
            scenario.send("events", 0, rows(5, 10, "11:00"));
            job.awaitThat("the metastore missed", () -> job.err().contains("Cannot reach the metastore"));
            Stack.store().close();
            scenario.send("events", 0, rows(10, 15, "12:00"));
            await().during(OUTAGE).atMost(OUTAGE.multipliedBy(2)).until(job::isAlive);
        } finally {
            Stack.store().restart();
            Stack.metastoreServer().restart();
        }
        job.awaitThat("every row", () -> scenario.reportedOffsets() == 15);
        assertThat(job.stop().succeeded().out())
                .as("with the commit that the outage cut off")
                .contains("committed 15 records");
        assertThat(scenario.ids("events")).isEqualTo(ids(0, 15));
    }

    @Test
    void aFrozenMetastoreIsNamedByTheJobAndByStatus() throws Exception {
        scenario.hourlyTables(1, "defaults: {commit: {interval: 200ms}}", "events");
        scenario.rewrite("location: events, ", "");
        scenario.send("events", 0, rows(0, 5, "10:00"));
        Child job = scenario.start("ingest");
        job.awaitThat("a commit", () -> scenario.reportedOffsets() == 5);
        String metastore = "the metastore at " + Stack.metastore();

        Stack.metastoreServer().child().signal("STOP");
        try {
            scenario.send("events", 0, rows(5, 10, "11:00"));
            // The time-outs are 15 and 20 seconds. The rest is for starting Java on a busy machine.
            Child.Result status = scenario.start("status").await(Duration.ofSeconds(45));

            assertThat(status.status()).isEqualTo(3);
            assertThat(status.err()).contains(metastore + " (no answer in 20 seconds)");
            assertThat(job.err()).contains("Waiting for " + metastore);
        } finally {
            Stack.metastoreServer().child().signal("CONT");
        }
        job.awaitThat("every row", () -> scenario.reportedOffsets() == 10);
    }
}
