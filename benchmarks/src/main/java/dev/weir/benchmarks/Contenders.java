package dev.weir.benchmarks;

import dev.weir.testbed.Checkout;
import dev.weir.testbed.FlinkSql;
import dev.weir.testbed.Spark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs each contender on one topic, with equal settings, into a table of its own in the metastore.
 *
 * @param interval between commits
 */
record Contenders(Bench bench, Workload workload, String topic, String storedAs, String heap, String interval) {
    static final int PARALLELISM = 2;

    Cost weir(String table) throws IOException {
        Path file = bench.pipeline(
                table,
                """
parallelism: %d
tables:
  - name: default.%s
    topics: [%s]
    input: %s
    location: table
    stored-as: %s
    columns: ["%s"]
    partition-by: %s
    commit: {interval: %s}
"""
                        .formatted(
                                PARALLELISM,
                                table,
                                topic,
                                workload.input(),
                                storedAs,
                                String.join("\", \"", workload.columns()),
                                isByShop() ? "[{name: dt, from: ts, pattern: yyyy-MM-dd}, shop]" : Clickstream.HOURLY,
                                interval));
        return measure(
                table,
                Checkout.weir("ingest", file, "--until-caught-up"),
                Map.of("WEIR_OPTS", String.join(" ", Bench.javaOptions(heap))));
    }

    /** Tuned as its docs advise: the native writer, object reuse, and Weir's own fetch settings. */
    Cost flink(String table) throws IOException {
        create(
                table,
                """
'sink.partition-commit.trigger' = 'partition-time', 'sink.partition-commit.delay' = '%s',
'partition.time-extractor.timestamp-pattern' = '%s', 'sink.partition-commit.policy.kind' = 'metastore,success-file'
"""
                        .formatted(isByShop() ? "1 d" : "1 h", isByShop() ? "$dt 00:00:00" : "$dt $hr:00:00"));
        String script =
                """
CREATE TEMPORARY TABLE source (%s, WATERMARK FOR ts AS ts - INTERVAL '5' MINUTE) WITH ('connector' = 'kafka',
  'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'format' = '%s', 'scan.startup.mode' = 'earliest-offset',
  'scan.bounded.mode' = 'latest-offset', 'properties.isolation.level' = 'read_committed',
  'properties.max.poll.records' = '2000', 'properties.receive.buffer.bytes' = '-1');
INSERT INTO %s SELECT %s FROM source;
"""
                        .formatted(
                                String.join(", ", workload.columns())
                                        .replace("TIMESTAMP", "TIMESTAMP(3)")
                                        .replace("STRUCT", "ROW")
                                        .replace(':', ' '),
                                topic,
                                bench.kafka().address(),
                                workload.format(),
                                table,
                                String.join(", ", selection()));
        List<String> settings = List.of(
                "parallelism.default=" + PARALLELISM,
                "execution.checkpointing.interval=" + interval,
                "pipeline.object-reuse=true",
                "table.exec.hive.fallback-mapred-writer=false");
        return measure(
                table,
                FlinkSql.command(
                        Bench.javaOptions(heap), bench.directory().resolve(table), bench.metastore(), script, settings),
                Map.of());
    }

    /** Structured Streaming's file sink, which is spared the metastore and takes the whole topic as one batch. */
    Cost spark(String table) throws IOException {
        Path directory = bench.directory().resolve(table);
        List<String> arguments = new ArrayList<>(List.of(
                bench.kafka().address(),
                topic,
                String.join(", ", workload.columns()),
                storedAs,
                directory.toString(),
                isByShop() ? "dt,shop" : "dt,hr"));
        arguments.addAll(selection());
        Cost cost = measure(
                table,
                Spark.command(Bench.javaOptions(heap), directory, bench.metastore(), Map.of(), "Streaming", arguments),
                Map.of());
        create(table, "'peer' = 'spark'");
        bench.reader().sql("MSCK REPAIR TABLE " + table);
        return cost;
    }

    private void create(String table, String properties) throws IOException {
        bench.reader()
                .sql(
                        "CREATE EXTERNAL TABLE %s (%s) PARTITIONED BY (dt STRING, %s) STORED AS %s LOCATION '%s' TBLPROPERTIES (%s)"
                                .formatted(
                                        table,
                                        String.join(", ", stored()),
                                        isByShop() ? "shop INT" : "hr STRING",
                                        storedAs,
                                        output(table),
                                        properties));
        // Flink's native writers look for their codec here, and not among the table's properties.
        bench.reader()
                .sql("ALTER TABLE %s SET SERDEPROPERTIES ('parquet.compression' = 'SNAPPY', 'orc.compress' = 'SNAPPY')"
                        .formatted(table));
    }

    private List<String> selection() {
        return Stream.concat(
                        stored().stream().map(column -> "`" + column.split(" ", 2)[0] + "`"),
                        Stream.of(
                                "DATE_FORMAT(ts, 'yyyy-MM-dd') AS dt",
                                isByShop() ? "shop" : "DATE_FORMAT(ts, 'HH') AS hr"))
                .toList();
    }

    private List<String> stored() {
        return workload.columns().stream()
                .filter(column -> !column.startsWith("shop "))
                .toList();
    }

    private boolean isByShop() {
        return workload == Workload.PARTITIONS;
    }

    private Cost measure(String table, List<String> command, Map<String, String> environment) throws IOException {
        return Cost.of(bench.directory().resolve(table), command, environment, output(table));
    }

    private Path output(String table) {
        return bench.directory().resolve(table).resolve("table");
    }
}
