package dev.weir.cli.demo;

import dev.weir.catalog.Catalog;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.SuccessMarker;
import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.ledger.Tally;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.cli.Weir;
import dev.weir.cli.sandbox.Sandbox;
import dev.weir.cli.sandbox.TopicWriter;
import dev.weir.cli.terminal.TextTable;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.Words;
import dev.weir.model.pipeline.Access;
import dev.weir.model.pipeline.KafkaSettings;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.PipelineFile;
import dev.weir.storage.Storage;
import dev.weir.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The steps of the demo. It fails if what is read back is not what was sent. */
public final class Demo {
    private static final int ON_TIME = 300_000;
    private static final int BAD_EVERY = 2_000;
    private static final int LATE = 500;
    private static final int KAFKA_PARTITIONS = 3;
    private static final Duration SPAN = Duration.ofHours(4);
    private static final String PIPELINE =
            """
            name: demo
            kafka:
              bootstrap-servers: %s
            metastore: %s
            tables:
              - name: web.clicks
                topics: [clicks]
                columns:
                  - user_id BIGINT
                  - page STRING
                  - country STRING
                  - price DECIMAL(10,2)
                  - ts TIMESTAMP
                partition-by:
                  - {name: dt, from: ts, pattern: yyyy-MM-dd}
                  - {name: hr, from: ts, pattern: HH}
                commit:
                  interval: 200ms
            """;

    private final Sandbox sandbox;
    private final Path file;
    private final Clicks clicks = new Clicks();
    private final Instant start = Instant.now().minus(SPAN).truncatedTo(ChronoUnit.SECONDS);

    public Demo(Sandbox sandbox) {
        this.sandbox = sandbox;
        this.file = sandbox.directory().resolve("pipeline.yaml");
    }

    public void play() throws IOException {
        Files.writeString(file, PIPELINE.formatted(sandbox.kafka(), sandbox.metastore()));
        try (TopicWriter topic =
                new TopicWriter(new KafkaSettings(sandbox.kafka(), Map.of()), "clicks", KAFKA_PARTITIONS)) {
            step("Producing " + Words.number(ON_TIME) + " clicks of the last four hours, " + ON_TIME / BAD_EVERY
                    + " of them bad");
            for (int i = 1; i <= ON_TIME; i++) {
                Instant time = start.plus(SPAN.multipliedBy(i).dividedBy(ON_TIME));
                topic.send(i % KAFKA_PARTITIONS, i % BAD_EVERY == 0 ? clicks.bad(time) : clicks.good(time));
            }
            topic.flush();
            weir("ingest", "--until-caught-up");
            step("Producing " + LATE + " late clicks for the first hour, which is sealed");
            for (int i = 0; i < LATE; i++) {
                topic.send(i % KAFKA_PARTITIONS, clicks.good(start));
            }
            topic.flush();
            weir("ingest", "--until-caught-up");
        }
        step("Merging the small files, with readers on a detour meanwhile");
        weir("compact", "--min-age", "0s", "--grace", "1s", "--wait");
        step("Proving it from the ledger, the files and Kafka");
        weir("verify", "--deep");
        ManagedTable table = table();
        showPartitions(table);
        readBack(table);
    }

    private void weir(String command, String... options) {
        System.out.println(("$ weir " + command + " pipeline.yaml " + String.join(" ", options)).strip());
        int status = Weir.run(Stream.concat(Stream.of(command, file.toString()), Stream.of(options))
                .toArray(String[]::new));
        if (status != 0) {
            throw WeirException.unavailable(
                    "The demo stops, as `weir " + command + "` exited with " + status + ".", null);
        }
    }

    private ManagedTable table() {
        Pipeline pipeline = Catalog.parse(PipelineFile.read(file));
        try (Metastore metastore = Metastore.of(pipeline).orElseThrow()) {
            return ManagedTable.locate(pipeline.tables().get(0), Optional.of(metastore));
        }
    }

    private static void showPartitions(ManagedTable table) throws IOException {
        step("The partitions, and what their _SUCCESS files say");
        Storage storage = new Stores(Access.DEFAULT).of(table.directory());
        TableState state = Ledger.load(storage, table.directory()).state();
        TextTable text = new TextTable("partition", "rows", "state");
        for (Map.Entry<String, Tally> partition : state.partitions().entrySet()) {
            Optional<SuccessMarker> success =
                    SuccessMarker.read(storage, table.location().resolve(partition.getKey()));
            text.add(
                    partition.getKey(),
                    success.map(SuccessMarker::rows).orElse(partition.getValue().rows()),
                    success.map(seal -> "sealed by " + seal.sealedBy() + ", revision " + seal.revision())
                            .orElse("open"));
        }
        text.print();
        System.out.println(
                "In all: " + Words.fates(state.totals()) + ". " + Words.count(state.lateRows(), "row") + " came late.");
    }

    private void readBack(ManagedTable table) throws IOException {
        step("Reading the table and its rejects back with DuckDB");
        long rows = query(
                "SELECT country, count(*) AS clicks, sum(price) AS total FROM read_parquet(?) GROUP BY 1 ORDER BY 2 DESC",
                table.location());
        System.out.println();
        long rejects = query(
                "SELECT split_part(reason, ':', 1) AS reason, count(*) AS rejects FROM read_parquet(?) GROUP BY 1 ORDER BY 2 DESC",
                table.rejectsLocation());
        String sum = Words.count(rows, "row") + " and " + Words.count(rejects, "reject") + " for "
                + Words.count(ON_TIME + LATE, "record");
        if (rows + rejects != ON_TIME + LATE) {
            throw WeirException.data("DuckDB found " + sum + ", which does not add up.");
        }
        System.out.println("\nDuckDB found " + sum + ": each is there once.");
    }

    /** Prints a query's result, and returns the sum of its second column. */
    private long query(String sql, Location table) throws IOException {
        List<List<String>> result = sandbox.query(sql, table.path() + "/**/*.parquet");
        TextTable text = new TextTable(result.get(0).toArray(String[]::new));
        result.stream().skip(1).forEach(row -> text.add(row.toArray()));
        text.print();
        return result.stream()
                .skip(1)
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
    }

    private static void step(String title) {
        System.out.println("\n== " + title);
    }
}
