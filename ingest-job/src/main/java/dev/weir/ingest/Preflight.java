package dev.weir.ingest;

import dev.weir.catalog.Catalog;
import dev.weir.catalog.ledger.Run;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.catalog.table.Ownership;
import dev.weir.ingest.commit.Destination;
import dev.weir.ingest.expression.Expressions;
import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.Services;
import dev.weir.ingest.kafka.KafkaClients;
import dev.weir.ingest.read.EpochOpener;
import dev.weir.model.Location;
import dev.weir.model.Notices;
import dev.weir.model.Parallel;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.PipelineFile;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Staging;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Finds what would stop a run before Flink is started, so that it is said once, clearly and soon. */
public final class Preflight {

    private Preflight() {}

    /** @param tableNames those to write; none for all */
    public static JobSpec untilCaughtUp(PipelineFile file, List<String> tableNames) throws IOException {
        JobSpec spec = continuous(file, tableNames);
        return new JobSpec(file, spec.locations(), spec.run(), true);
    }

    /** @param tableNames those to write; none for all */
    public static JobSpec continuous(PipelineFile file, List<String> tableNames) throws IOException {
        Run run = Run.startingAt(Instant.now());
        Pipeline pipeline = Catalog.parse(file).select(tableNames).streamed();
        if (pipeline.tables().isEmpty()) {
            throw WeirException.usage("These tables are all written by SQL. Run their script with `weir sql`.");
        }
        KafkaClients.unknownProperties(pipeline.kafka()).forEach(Notices::warn);
        pipeline.tables().forEach(Expressions::of);
        try (Services services = new Services(pipeline)) {
            reachServers(pipeline, services);
            List<ManagedTable> tables = pipeline.tables().stream()
                    .map(table -> ManagedTable.locate(table, services.metastore()))
                    .toList();
            ManagedTable.checkApart(tables);
            Parallel.map(services.threads(), tables, table -> {
                Destination destination = services.destination(table);
                try {
                    new EpochOpener(destination, services.topics(), run, InstantSource.system())
                            .check()
                            .forEach(Notices::warn);
                } catch (Ownership.Renamed renamed) {
                    // The job pauses this table, says why, and writes the others.
                    return table;
                }
                Staging.checkPutIfAbsent(destination.storage(), table.directory());
                return table;
            });
            Map<String, Location> locations = new LinkedHashMap<>();
            tables.forEach(table -> locations.put(table.name().toString(), table.location()));
            return new JobSpec(file, locations, run, false);
        }
    }

    /** Side by side, and before the tables are, so that a server that is down costs one time-out. */
    private static void reachServers(Pipeline pipeline, Services services) throws IOException {
        TableSpec first = pipeline.tables().get(0);
        List<Supplier<?>> calls = List.of(() -> services.topics().describe(first.topics()), () -> services.metastore()
                .flatMap(metastore -> metastore.table(first.name())));
        Parallel.map(services.threads(), calls, Supplier::get);
    }
}
