package dev.weir.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.weir.testbed.Checkout;
import dev.weir.testbed.Child;
import dev.weir.testbed.Kafka;
import dev.weir.testbed.Minio;
import dev.weir.testbed.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import picocli.CommandLine.Command;

@Command(
        name = "commit",
        description = "How long the one committer takes, by the files and partitions of a commit.",
        showDefaultValues = true)
final class CommitBenchmark implements Callable<Integer> {
    private static final Pattern COMMITTED = Pattern.compile("Committed ([0-9]+) files in ([0-9]+) ms");
    private static final int RUNS = 3;

    private record Shape(int writers, int partitions) {
        int files() {
            return writers * partitions;
        }
    }

    private static final int WRITERS = 8;
    private static final List<Shape> SHAPES =
            List.of(new Shape(WRITERS, 2), new Shape(WRITERS, 100), new Shape(1, 800));

    @Override
    public Integer call() throws IOException {
        try (Bench bench = new Bench();
                Server store = bench.startStore()) {
            System.out.printf(
                    Locale.ROOT,
                    "Medians of %d commits%n%n| | files | partitions | s, new partitions | s, known partitions |%n| --- | --: | --: | --: | --: |%n",
                    RUNS);
            measure(bench, "disk", "table", store);
            measure(bench, "minio", "s3a://lake/shops", store);
        }
        return 0;
    }

    private static void measure(Bench bench, String name, String location, Server store) throws IOException {
        bench.kafka().create(name, WRITERS);
        Path file = bench.pipeline(
                name,
                """
                parallelism: %d
                s3: {endpoint: "http://%s", path-style: true}
                tables: [{name: %s, topics: [%3$s], location: "%s", columns: [id INT, shop INT], partition-by: [shop], commit: {interval: 2s}}]
                """
                        .formatted(WRITERS, store.address(), name, location));
        Path directory = requireNonNull(file.getParent());
        try (Child job = new Child(directory, Checkout.weir("ingest", file), Minio.CREDENTIALS)) {
            job.awaitThat(
                    "its first report",
                    () -> !bench.kafka().groupOffsets("weir-" + name).isEmpty());
            int firstShop = 0;
            for (Shape shape : SHAPES) {
                double[] fresh = new double[RUNS];
                double[] known = new double[RUNS];
                for (int run = 0; run < RUNS; run++, firstShop += shape.partitions()) {
                    int first = firstShop;
                    List<ProducerRecord<byte[], byte[]>> rows = IntStream.range(0, shape.files())
                            .mapToObj(i -> Kafka.record(
                                    name,
                                    i % shape.writers(),
                                    "{\"id\":1,\"shop\":" + (first + i / shape.writers()) + "}"))
                            .toList();
                    fresh[run] = commitSeconds(bench.kafka(), rows, job, directory);
                    known[run] = commitSeconds(bench.kafka(), rows, job, directory);
                }
                Arrays.sort(fresh);
                Arrays.sort(known);
                System.out.printf(
                        Locale.ROOT,
                        "| %s | %,d | %,d | %.2f | %.2f |%n",
                        name,
                        shape.files(),
                        shape.partitions(),
                        fresh[RUNS / 2],
                        known[RUNS / 2]);
            }
            job.stop().succeeded();
        }
    }

    /** Each row becomes a file. Should a checkpoint fall among them, both commits count. */
    private static double commitSeconds(
            Kafka kafka, List<ProducerRecord<byte[], byte[]>> rows, Child job, Path directory) {
        long files = logged(directory, 1) + rows.size();
        long millis = logged(directory, 2);
        kafka.send(rows);
        job.awaitThat("a commit", () -> logged(directory, 1) >= files);
        return (logged(directory, 2) - millis) / 1e3;
    }

    private static long logged(Path directory, int figure) {
        return Logs.sum(directory, COMMITTED, figure);
    }
}
