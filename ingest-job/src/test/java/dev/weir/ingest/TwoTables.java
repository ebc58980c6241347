package dev.weir.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.weir.ingest.job.JobSpec;
import dev.weir.ledger.Run;
import dev.weir.model.pipeline.PipelineFile;
import dev.weir.model.pipeline.TableSpec;
import java.nio.file.Path;
import java.time.Instant;

/** A pipeline of two tables on a local disk, with no catalog. */
public final class TwoTables {
    public static final String A = "web.a";
    public static final String B = "web.b";

    private TwoTables() {}

    /** A run that goes on until it is stopped. Each table's topics are given as a line of the pipeline file. */
    public static JobSpec run(Path directory, String topicsOfA, String topicsOfB) {
        String text =
                """
                name: test
                kafka: {bootstrap-servers: "127.0.0.1:1"}
                tables:
                  - name: web.a
                    location: a
                    columns: [id BIGINT]
                    %s
                  - name: web.b
                    location: b
                    columns: [id BIGINT]
                    %s
                """
                        .formatted(topicsOfA, topicsOfB);
        PipelineFile file = new PipelineFile("test.yaml", directory, text.getBytes(UTF_8));
        return new JobSpec(
                file,
                file.parse().tables().stream()
                        .collect(toMap(table -> table.name().toString(), TableSpec::location)),
                Run.startingAt(Instant.now().minusSeconds(60)),
                false);
    }
}
