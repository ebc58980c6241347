package dev.weir.benchmarks;

import dev.weir.testbed.Checkout;
import dev.weir.testbed.Spark;
import dev.weir.testbed.TableFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "compact",
        description = "Small files into large ones: Weir, and Spark's read, coalesce and write.",
        showDefaultValues = true)
final class CompactBenchmark implements Callable<Integer> {
    /** Spark writes this many different files, and the rest are copies of them. */
    private static final int DISTINCT_FILES = 2_000;

    private static final int ROWS_PER_FILE = 3_000;
    private static final long TARGET_BYTES = 256L << 20;

    @Option(names = "--files")
    private int files = DISTINCT_FILES;

    @Option(names = "--runs", description = "Of each contender, in turn. The median is shown.")
    private int runs = 3;

    @Option(names = "--heap")
    private String heap = "1g";

    @Option(names = "--alone", description = "Leave Spark out.")
    private boolean isAlone;

    @Override
    public Integer call() throws IOException {
        try (Bench bench = new Bench()) {
            List<Path> originals = multiplied(originals(bench));
            System.out.printf(
                    Locale.ROOT,
                    "%,d Parquet files of %,d rows; heap %s, parallel collector, 2 tasks at once%n%n",
                    files,
                    ROWS_PER_FILE,
                    heap);
            Scoreboard scores = new Scoreboard();
            List<String> tables = new ArrayList<>(List.of("before"));
            table(bench, "before", originals);
            for (int run = 1; run <= runs; run++) {
                scores.add("Weir", weir(bench, "weir_" + run, originals));
                tables.add("weir_" + run);
                if (!isAlone) {
                    scores.add("Spark", spark(bench, "spark_" + run));
                    tables.add("spark_" + run);
                }
            }
            scores.print((long) files * ROWS_PER_FILE);
            bench.checkSameRows(tables, (long) files * ROWS_PER_FILE);
            if (!isAlone) {
                bench.compareScans(tables.subList(1, tables.size()));
            }
        }
        return 0;
    }

    private List<Path> originals(Bench bench) throws IOException {
        long rows = (long) Math.min(files, DISTINCT_FILES) * ROWS_PER_FILE;
        Path json = bench.directory().resolve("events.json");
        Path directory = bench.directory().resolve("originals");
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(json))) {
            new Clickstream().events(rows).forEach(out::println);
        }
        Spark spark = bench.reader();
        spark.sql("CREATE TEMPORARY VIEW events (%s) USING JSON OPTIONS (path '%s')"
                .formatted(String.join(", ", Clickstream.COLUMNS), json));
        spark.sql("SET spark.sql.files.maxRecordsPerFile=" + ROWS_PER_FILE);
        spark.sql("INSERT OVERWRITE DIRECTORY '%s' USING PARQUET SELECT /*+ COALESCE(1) */ * FROM events"
                .formatted(directory));
        Files.delete(json);
        return new TableFiles(directory).data();
    }

    /** Copied in turn, so that files which are merged together, being of about one age, are not copies of each other. */
    private List<Path> multiplied(List<Path> distinct) throws IOException {
        List<Path> all = new ArrayList<>(distinct);
        while (all.size() < files) {
            Path original = distinct.get(all.size() % distinct.size());
            all.add(Files.copy(original, original.resolveSibling("copy-" + all.size())));
        }
        return all;
    }

    private Path table(Bench bench, String name, List<Path> originals) throws IOException {
        Path directory = Files.createDirectories(bench.directory().resolve(name).resolve("table"));
        for (int file = 0; file < originals.size(); file++) {
            Files.createLink(directory.resolve("part-" + file + ".parquet"), originals.get(file));
        }
        bench.reader()
                .sql("CREATE EXTERNAL TABLE %s (%s) STORED AS PARQUET LOCATION '%s'"
                        .formatted(name, String.join(", ", Clickstream.COLUMNS), directory));
        return directory;
    }

    /** The whole protocol: plan, merge, read back, both swaps and the deletes. */
    private Cost weir(Bench bench, String name, List<Path> originals) throws IOException {
        Path table = table(bench, name, originals);
        return Cost.of(
                bench.directory().resolve(name),
                Checkout.weir(
                        "compact",
                        "--metastore",
                        bench.metastore(),
                        "--table",
                        name,
                        "--min-age",
                        "0s",
                        "--grace",
                        "0s"),
                Map.of("WEIR_OPTS", String.join(" ", Bench.javaOptions(heap))),
                table);
    }

    /** Only the rewrite, by path and into as many files. */
    private Cost spark(Bench bench, String name) throws IOException {
        Path table = table(bench, name, List.of());
        Path input = bench.directory().resolve("before/table");
        long bytes = new TableFiles(input)
                .data().stream().mapToLong(file -> file.toFile().length()).sum();
        Path directory = bench.directory().resolve(name);
        return Cost.of(
                directory,
                Spark.command(
                        Bench.javaOptions(heap),
                        directory,
                        bench.metastore(),
                        Map.of(),
                        "Coalesce",
                        List.of(input.toString(), table.toString(), String.valueOf(bytes / TARGET_BYTES + 1))),
                Map.of(),
                table);
    }
}
