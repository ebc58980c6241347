package dev.weir.ingest.job;

import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.ingest.commit.Destination;
import dev.weir.ingest.kafka.KafkaTopics;
import dev.weir.ingest.kafka.Topics;
import dev.weir.model.Parallel;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.Stores;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

/** One process's connections to Kafka, the metastore and storage, and threads on which to work on several tables at once. */
public final class Services implements AutoCloseable {
    private static final int THREADS = 8;

    private final KafkaTopics topics;
    private final Optional<Metastore> metastore;
    private final ExecutorService threads = Parallel.threads("weir-tables", THREADS);
    private final Stores stores;

    public Services(Pipeline pipeline) {
        topics = new KafkaTopics(pipeline.kafka());
        metastore = Metastore.of(pipeline);
        stores = new Stores(pipeline.access());
    }

    public Topics topics() {
        return topics;
    }

    public Optional<Metastore> metastore() {
        return metastore;
    }

    public ExecutorService threads() {
        return threads;
    }

    public Destination destination(ManagedTable table) {
        return new Destination(table, stores.of(table.directory()), metastore);
    }

    /** A table that must exist, or have a place of its own. */
    public Destination find(TableSpec table) {
        return destination(ManagedTable.find(table, metastore)
                .orElseThrow(() -> WeirException.data(
                        "Table " + table.name() + " does not exist yet. `weir ingest` creates it.")));
    }

    @Override
    public void close() {
        threads.shutdownNow();
        topics.close();
        stores.close();
        metastore.ifPresent(Metastore::close);
    }
}
