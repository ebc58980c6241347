package dev.weir.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "ingest",
        description = "Kafka into partitions: Weir, and Flink SQL with its own Hive sink.",
        showDefaultValues = true)
final class IngestBenchmark implements Callable<Integer> {
    @Option(names = "--workload", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<Workload> workloads = List.of(Workload.CLICKS);

    @Option(names = "--records", description = "Default: the workload's own number.")
    private @Nullable Long records;

    @Option(names = "--runs", description = "Of each contender, in turn. The median is shown.")
    private int runs = 3;

    @Option(names = "--stored-as", split = ",", description = "parquet, orc or both")
    private List<String> formats = List.of("parquet");

    @Option(names = "--heap")
    private String heap = "2g";

    @Option(names = "--interval", description = "Between commits.")
    private String interval = "10s";

    @Option(names = "--spark", description = "Add Spark Structured Streaming, for JSON.")
    private boolean hasSpark;

    @Option(names = "--alone", description = "Leave Flink out.")
    private boolean isAlone;

    @Override
    public Integer call() throws IOException {
        try (Bench bench = new Bench()) {
            for (Workload workload : workloads) {
                String topic = workload.name().toLowerCase(Locale.ROOT);
                long count = requireNonNullElse(records, workload.usualRecords());
                long recordBytes = workload.load(bench.kafka(), topic, count);
                for (String format : formats) {
                    System.out.printf(
                            Locale.ROOT,
                            "%n%s: %,d records of %d bytes into %s with Snappy; heap %s, parallel collector, parallelism %d, commits every %s; %d cores%n%n",
                            topic,
                            count,
                            recordBytes,
                            format,
                            heap,
                            Contenders.PARALLELISM,
                            interval,
                            Runtime.getRuntime().availableProcessors());
                    race(new Contenders(bench, workload, topic, format, heap, interval), count);
                }
                bench.kafka().delete(topic);
            }
        }
        return 0;
    }

    private void race(Contenders contenders, long count) throws IOException {
        Scoreboard scores = new Scoreboard();
        String prefix = contenders.topic() + "_" + contenders.storedAs() + "_";
        List<String> tables = new ArrayList<>();
        for (int run = 1; run <= runs; run++) {
            tables.add(prefix + "weir_" + run);
            scores.add("Weir", contenders.weir(prefix + "weir_" + run));
            if (!isAlone) {
                tables.add(prefix + "flink_" + run);
                scores.add("Flink SQL, Hive sink", contenders.flink(prefix + "flink_" + run));
            }
            if (hasSpark) {
                tables.add(prefix + "spark_" + run);
                scores.add("Spark Structured Streaming", contenders.spark(prefix + "spark_" + run));
            }
        }
        scores.print(count);
        contenders.bench().checkSameRows(tables, count);
        if (!isAlone || hasSpark) {
            contenders.bench().compareScans(tables);
        }
    }
}
