package dev.weir.ingest.job;

import dev.weir.catalog.Catalog;
import dev.weir.ingest.kafka.KafkaTopics;
import dev.weir.ingest.kafka.Topics;
import dev.weir.model.Parallel;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.TableSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** One process's connections to Kafka and to its tables, and threads on which to work on several tables at once. */
public record Services(Topics topics, Catalog catalog, ExecutorService threads) implements AutoCloseable {
    private static final int THREADS = 8;

    public Services(Pipeline pipeline) {
        this(new KafkaTopics(pipeline.kafka()), Catalog.of(pipeline), Parallel.threads("weir-tables", THREADS));
    }

    /** Asks Kafka and the catalog about a table in parallel, so that two dead servers cost only one time-out. */
    public Troubles probe(TableSpec table) throws IOException {
        List<Supplier<Optional<WeirException>>> calls =
                List.of(() -> kafkaTrouble(table), () -> failureOf(() -> catalog.describe(table.name())));
        List<Optional<WeirException>> failures = Parallel.map(threads, calls, Supplier::get);
        return new Troubles(failures.get(0), failures.get(1));
    }

    public Optional<WeirException> kafkaTrouble(TableSpec table) {
        return failureOf(() -> topics.describe(table.topics()));
    }

    private static Optional<WeirException> failureOf(Runnable call) {
        try {
            call.run();
            return Optional.empty();
        } catch (WeirException unreachable) {
            return Optional.of(unreachable);
        }
    }

    /** Why each server cannot be asked, if so. */
    public record Troubles(Optional<WeirException> kafka, Optional<WeirException> catalog) {}

    @Override
    public void close() {
        threads.shutdownNow();
        topics.close();
        catalog.close();
    }
}
