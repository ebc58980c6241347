package dev.weir.console;

import dev.weir.catalog.metastore.Metastore;
import dev.weir.ingest.kafka.KafkaTopics;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.storage.Stores;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** The pipeline's tables, read again and again in the background so that no request waits for Kafka. */
@Component
final class Board implements AutoCloseable {
    private static final Duration REFRESH = Duration.ofSeconds(10);

    private final Pipeline pipeline;
    private final KafkaTopics kafka;
    private final Optional<Metastore> metastore;
    private final Stores stores;
    private final List<WatchedTable> tables;
    private final Timer timer = new Timer("weir-board", true);

    Board(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.kafka = new KafkaTopics(pipeline.kafka());
        this.metastore = Metastore.of(pipeline);
        this.stores = new Stores(pipeline.access());
        this.tables = pipeline.tables().stream()
                .map(table -> new WatchedTable(table, metastore, stores))
                .toList();
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        Optional<String> trouble =
                                kafka.trouble(pipeline.tables().get(0).topics());
                        tables.forEach(table -> table.refresh(
                                standing -> trouble.map(standing::without).orElseGet(() -> standing.ask(kafka))));
                    }
                },
                0,
                REFRESH.toMillis());
    }

    String name() {
        return pipeline.name();
    }

    List<WatchedTable> tables() {
        return tables;
    }

    WatchedTable table(String name) {
        return tables.stream()
                .filter(table -> table.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() ->
                        new ResponseStatusException(HttpStatus.NOT_FOUND, "The pipeline has no table " + name + "."));
    }

    @Override
    public void close() {
        timer.cancel();
        kafka.close();
        stores.close();
        metastore.ifPresent(Metastore::close);
    }
}
