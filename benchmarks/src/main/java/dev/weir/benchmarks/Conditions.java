package dev.weir.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.weir.testbed.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The topic and the settings that the contenders share, whatever the table format.
 *
 * @param heap Weir's
 * @param interval between commits
 * @param parallelism of each contender
 * @param archives null to start each contender without a class archive
 */
record Conditions(
        Bench bench,
        Workload workload,
        String topic,
        String heap,
        String peerHeap,
        String interval,
        int parallelism,
        @Nullable ClassArchives archives) {

    /** Writes Weir's pipeline file, with the line that names its catalog, and more keys for its table. */
    Path pipeline(String table, String catalog, List<String> columns, List<String> tableKeys) throws IOException {
        return bench.pipeline(
                table,
                catalog,
                """
                parallelism: %d
                tables:
                  - name: default.%s
                    topics: [%s]
                    input: %s
                    location: table
                    columns: ["%s"]
                    commit: {interval: %s}
                    %s
                """
                        .formatted(
                                parallelism,
                                table,
                                topic,
                                workload.input(),
                                String.join("\", \"", columns),
                                interval,
                                String.join("\n    ", tableKeys)));
    }

    /** Runs Weir through its launcher. */
    Cost ingest(String table, Path pipeline, Path output) throws IOException {
        return Cost.of(
                directory(table),
                Checkout.weir("ingest", pipeline, "--until-caught-up"),
                Map.of("WEIR_OPTS", String.join(" ", javaOptions("weir", heap))),
                output);
    }

    /** Declares the topic as Flink's table {@code source}, with Weir's own fetch settings. */
    String flinkSource(String afterColumns) {
        String columns =
                String.join(", ", workload.columns()).replace("STRUCT", "ROW").replace(':', ' ');
        if (workload != Workload.PROTOBUF) {
            return kafkaTable("source", columns.replace("TIMESTAMP", "TIMESTAMP(3)") + afterColumns, "");
        }
        String converted = workload.columns().stream()
                .map(column -> column.split(" ", 2)[0])
                .map(name -> switch (name) {
                    case "price" -> "CAST(price AS DECIMAL(10,2)) AS price";
                    case "ts" -> "event_time AS ts";
                    default -> name;
                })
                .collect(joining(", "));
        return kafkaTable(
                        "messages",
                        columns.replace("TIMESTAMP", "BIGINT").replace("DECIMAL(10,2)", "STRING")
                                + ", event_time AS CAST(TO_TIMESTAMP_LTZ(ts, 3) AS TIMESTAMP(3))"
                                + afterColumns.replace(" ts ", " event_time "),
                        ", 'protobuf.message-class-name' = 'clicks.Click', 'protobuf.read-default-values' = 'true'")
                + "CREATE TEMPORARY VIEW source AS SELECT " + converted + " FROM messages;\n";
    }

    private String kafkaTable(String name, String columns, String options) {
        return """
                CREATE TEMPORARY TABLE %s (%s)
                WITH ('connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'format' = '%s',
                  'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',
                  'properties.isolation.level' = 'read_committed', 'properties.max.poll.records' = '2000',
                  'properties.receive.buffer.bytes' = '-1'%s);
                """
                .formatted(name, columns, topic, bench.kafka().address(), workload.format(), options);
    }

    /** A call of Flink, with the workload's generated classes on its class path, if it has any. */
    List<String> withClasses(List<String> command) throws IOException {
        List<String> longer = new ArrayList<>(command);
        if (workload == Workload.PROTOBUF) {
            int classPath = command.indexOf("-cp") + 1;
            longer.set(
                    classPath,
                    command.get(classPath)
                            + File.pathSeparator
                            + ClickMessages.compile(bench.directory().resolve("messages")));
        }
        return longer;
    }

    List<String> flinkSettings() {
        return List.of(
                "parallelism.default=" + parallelism,
                "execution.checkpointing.interval=" + interval,
                "pipeline.object-reuse=true",
                "table.exec.sink.keyed-shuffle=NONE");
    }

    List<String> peerJavaOptions(String peer) {
        return javaOptions(peer, peerHeap);
    }

    /** Whether tables are partitioned by day and shop, and not by hour. */
    boolean isByShop() {
        return workload == Workload.PARTITIONS;
    }

    /** Where the process that writes a table runs. */
    Path directory(String table) {
        return bench.directory().resolve(table);
    }

    Path location(String table) {
        return directory(table).resolve("table");
    }

    private List<String> javaOptions(String contender, String itsHeap) {
        return Stream.concat(
                        Bench.javaOptions(itsHeap).stream(),
                        Stream.ofNullable(archives).flatMap(kept -> kept.options(contender).stream()))
                .toList();
    }
}
