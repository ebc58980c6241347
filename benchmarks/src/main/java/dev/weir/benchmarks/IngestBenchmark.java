package dev.weir.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "ingest",
        description = "Kafka into partitions: Weir, and Flink SQL with its own Hive sink or Iceberg's.",
        showDefaultValues = true)
final class IngestBenchmark implements Callable<Integer> {
    enum TableFormat {
        HIVE,
        ICEBERG
    }

    private static final int PARALLELISM = 2;

    @Option(names = "--workload", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<Workload> workloads = List.of(Workload.CLICKS);

    @Option(names = "--records", description = "Default: the workload's own number.")
    private @Nullable Long records;

    @Option(names = "--runs", description = "Of each contender, in turn. The median is shown.")
    private int runs = 3;

    @Option(names = "--table-format", split = ",", description = "hive, iceberg or both")
    private List<TableFormat> tableFormats = List.of(TableFormat.HIVE);

    @Option(names = "--stored-as", split = ",", description = "For Hive: parquet, orc or both")
    private List<String> formats = List.of("parquet");

    @Option(names = "--heap")
    private String heap = "2g";

    @Option(names = "--peer-heap", description = "For all but Weir. Default: the same as --heap.")
    private @Nullable String peerHeap;

    @Option(names = "--interval", description = "Between commits.")
    private String interval = "10s";

    @Option(names = "--spark", description = "Add Spark Structured Streaming, for JSON into Hive.")
    private boolean hasSpark;

    @Option(names = "--alone", description = "Leave Flink out.")
    private boolean isAlone;

    @Option(
            names = "--class-archives",
            description =
                    "Start Weir and Flink each from a class archive, which a first run writes. That run is not counted.")
    private boolean hasArchives;

    @Override
    public Integer call() throws IOException {
        if (workloads.contains(Workload.UPSERTS) && tableFormats.contains(TableFormat.HIVE)) {
            throw new IllegalArgumentException("upserts go with --table-format iceberg");
        }
        if (workloads.contains(Workload.PROTOBUF) && tableFormats.contains(TableFormat.ICEBERG)) {
            throw new IllegalArgumentException("protobuf goes with --table-format hive");
        }
        if (hasArchives && (hasSpark || isAlone || tableFormats.size() > 1)) {
            throw new IllegalArgumentException("--class-archives goes with Weir and Flink, on one table format");
        }
        try (Bench bench = new Bench()) {
            for (Workload workload : workloads) {
                String topic = workload.name().toLowerCase(Locale.ROOT);
                long count = requireNonNullElse(records, workload.usualRecords());
                long recordBytes = workload.load(bench.kafka(), topic, Workload.KAFKA_PARTITIONS, count);
                Conditions conditions = new Conditions(
                        bench,
                        workload,
                        topic,
                        heap,
                        requireNonNullElse(peerHeap, heap),
                        interval,
                        PARALLELISM,
                        hasArchives
                                ? new ClassArchives(
                                        Files.createDirectory(bench.directory().resolve(topic + "-archives")))
                                : null);
                for (Map.Entry<String, Contenders> race : races(conditions).entrySet()) {
                    System.out.printf(
                            Locale.ROOT,
                            "%n%s: %,d records of %d bytes into %s with Snappy; heap %s, peers' %s, parallel collector, parallelism %d, commits every %s; %d cores%n%n",
                            topic,
                            count,
                            recordBytes,
                            race.getKey(),
                            heap,
                            conditions.peerHeap(),
                            PARALLELISM,
                            interval,
                            Runtime.getRuntime().availableProcessors());
                    writeArchives(conditions, race.getValue());
                    race(bench, race.getValue(), topic + "_" + race.getKey() + "_", count, workload.rows(count));
                }
                bench.kafka().delete(topic);
            }
        }
        return 0;
    }

    /** The contenders for each kind of output that was asked for. */
    private Map<String, Contenders> races(Conditions conditions) throws IOException {
        Map<String, Contenders> races = new LinkedHashMap<>();
        if (tableFormats.contains(TableFormat.HIVE)) {
            formats.forEach(format -> races.put(format, new HiveContenders(conditions, format)));
        }
        if (tableFormats.contains(TableFormat.ICEBERG)) {
            races.put("iceberg", IcebergContenders.start(conditions));
        }
        return races;
    }

    private static void writeArchives(Conditions conditions, Contenders contenders) throws IOException {
        ClassArchives archives = conditions.archives();
        if (archives != null && !archives.has("weir")) {
            contenders.weir(conditions.topic() + "_weir_first");
            contenders.flink(conditions.topic() + "_flink_first");
            if (!archives.has("weir") || !archives.has("flink")) {
                throw new IllegalStateException("Java did not write both class archives");
            }
        }
    }

    private void race(Bench bench, Contenders contenders, String prefix, long count, long rows) throws IOException {
        Scoreboard scores = new Scoreboard();
        List<String> tables = new ArrayList<>();
        for (int run = 1; run <= runs; run++) {
            tables.add(contenders.nameInSpark(prefix + "weir_" + run));
            scores.add("Weir", contenders.weir(prefix + "weir_" + run));
            if (!isAlone) {
                tables.add(contenders.nameInSpark(prefix + "flink_" + run));
                scores.add("Flink SQL, " + contenders.flinkSink(), contenders.flink(prefix + "flink_" + run));
            }
            if (hasSpark && contenders instanceof HiveContenders hive) {
                tables.add(hive.nameInSpark(prefix + "spark_" + run));
                scores.add("Spark Structured Streaming", hive.spark(prefix + "spark_" + run));
            }
        }
        scores.print(count);
        bench.checkSameRows(tables, rows);
        if (tables.size() > runs) {
            bench.compareScans(tables);
        }
    }
}
