package dev.weir.e2e;

import dev.weir.testbed.TableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The SQL job that release 0.1.0 left: its script, its records, its savepoints, and its table. */
final class ReleasedSqlTable {
    static final Path RELEASE = Path.of("../releases/0.1.0").toAbsolutePath();

    private ReleasedSqlTable() {}

    /** Unpacks it into the scenario's directory, and lists the table in the scenario's pipeline file. */
    static TableFiles unpack(Scenario scenario) throws IOException {
        scenario.launch(List.of("tar", "-xzf", RELEASE + "/savepoint.tar.gz"))
                .await()
                .succeeded();
        Files.writeString(
                scenario.file, "name: released\ntables: [{name: default.events, written-by: sql, location: events}]\n");
        return scenario.files("events");
    }
}
