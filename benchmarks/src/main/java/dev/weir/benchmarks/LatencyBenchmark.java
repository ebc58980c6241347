package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.testbed.Checkout;
import dev.weir.testbed.Child;
import dev.weir.testbed.Http;
import dev.weir.testbed.Kafka;
import dev.weir.testbed.Minio;
import dev.weir.testbed.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "latency",
        description = "How long a record takes to become queryable, at a steady rate; and what that asks of S3.",
        showDefaultValues = true)
final class LatencyBenchmark implements Callable<Integer> {
    private static final int BURSTS_PER_SECOND = 20;
    private static final int WARM_UP_SECONDS = 20;
    private static final Pattern REQUESTS = Pattern.compile("(?m)^minio_s3_requests_total\\{api=\"(\\w+)\".*} (\\S+)$");

    /** The store's metrics are cached for ten seconds. */
    private static final Duration METRICS_AGE = Duration.ofSeconds(11);

    @Option(
            names = "--rate",
            required = true,
            description = "Records a second: half of what `ingest` shows as rows over wall seconds.")
    private int rate;

    @Option(names = "--seconds", description = "How long to measure, after warming up.")
    private int seconds = 60;

    @Override
    public Integer call() throws IOException {

        try (Bench bench = new Bench();
                Server store = bench.startStore()) {
            System.out.printf(
                    Locale.ROOT,
                    "%,d records a second for %d s, a commit every 5 s%n%n| | median s | 99th percentile s | longest s |%n| --- | --: | --: | --: |%n",
                    rate,
                    seconds);
            measure(bench, "disk", "table", store);
            Map<String, Long> before = requests(store);
            Path file = measure(bench, "minio", "s3a://lake/clicks", store);
            Map<String, Long> ingested = requests(store);
            long commits = weir(file, "verify", "--json")
                            .await()
                            .succeeded()
                            .json()
                            .at("/tables/0/entries")
                            .asLong()
                    - 1;
            System.out.printf(
                    Locale.ROOT,
                    "%nS3 requests for each of %d commits, the start's included: %s%n",
                    commits,
                    each(before, ingested, commits));
            Map<String, Long> verified = requests(store);
            long files = weir(file, "compact", "--json", "--grace", "0s")
                    .await()
                    .succeeded()
                    .json()
                    .findValues("files_before")
                    .stream()
                    .mapToLong(JsonNode::asLong)
                    .sum();
            System.out.printf(
                    Locale.ROOT,
                    "S3 requests for each of %d compacted files: %s%n",
                    files,
                    each(verified, requests(store), files));
        }
        return 0;
    }

    /** The job reports offsets to its group only once their rows are published, so that is a little after they are queryable. */
    private Path measure(Bench bench, String name, String location, Server store) throws IOException {
        bench.kafka().create(name, Workload.KAFKA_PARTITIONS);
        Path file = bench.pipeline(
                name,
                """
s3: {endpoint: "http://%s", path-style: true}
tables: [{name: %s, topics: [%2$s], location: "%s", columns: ["%s"], partition-by: %s, commit: {interval: 5s}, compaction: {min-files: 2}}]
"""
                        .formatted(
                                store.address(),
                                name,
                                location,
                                String.join("\", \"", Clickstream.COLUMNS),
                                Clickstream.HOURLY));
        int burst = rate / BURSTS_PER_SECOND / Workload.KAFKA_PARTITIONS;
        long[] sentAt = new long[(WARM_UP_SECONDS + seconds) * BURSTS_PER_SECOND];
        long[] waits = new long[sentAt.length];
        List<byte[]> events = new Clickstream()
                .events(10_000_000)
                .limit(500_000)
                .map(event -> event.getBytes(UTF_8))
                .toList();
        try (Child job = weir(file, "ingest")) {
            job.awaitThat(
                    "its first report",
                    () -> !bench.kafka().groupOffsets("weir-" + name).isEmpty());
            CompletableFuture<Void> sending =
                    CompletableFuture.runAsync(() -> send(bench.kafka(), name, events, burst, sentAt));
            for (int seen = 0; seen < sentAt.length && job.isAlive() && !sending.isCompletedExceptionally(); ) {
                long offset = bench.kafka().groupOffsets("weir-" + name).values().stream()
                        .mapToLong(OffsetAndMetadata::offset)
                        .min()
                        .orElse(0);
                for (; seen < offset / burst; seen++) {
                    waits[seen] = System.nanoTime() - sentAt[seen];
                }
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
            sending.join();
            job.stop().succeeded();
        }
        long[] sorted = Arrays.stream(waits)
                .skip((long) WARM_UP_SECONDS * BURSTS_PER_SECOND)
                .sorted()
                .toArray();
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1f | %.1f | %.1f |%n",
                name,
                sorted[sorted.length / 2] / 1e9,
                sorted[sorted.length * 99 / 100] / 1e9,
                sorted[sorted.length - 1] / 1e9);
        bench.kafka().delete(name);
        return file;
    }

    /** A burst counts from when it was due, so a producer that falls behind shows as delay. */
    @SuppressWarnings("FutureReturnValueIgnored") // the job's offsets show what arrived
    private static void send(Kafka kafka, String topic, List<byte[]> events, int burst, long[] sentAt) {
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Clickstream.BATCHING)) {
            long start = System.nanoTime();
            int next = 0;
            for (int i = 0; i < sentAt.length; i++) {
                sentAt[i] = start + i * (1_000_000_000L / BURSTS_PER_SECOND);
                LockSupport.parkNanos(sentAt[i] - System.nanoTime());
                for (int n = 0; n < burst * Workload.KAFKA_PARTITIONS; n++, next = (next + 1) % events.size()) {
                    producer.send(new ProducerRecord<>(topic, n % Workload.KAFKA_PARTITIONS, null, events.get(next)));
                }
            }
        }
    }

    private static Child weir(Path file, String... call) throws IOException {
        return new Child(
                requireNonNull(file.getParent()),
                Checkout.weir(Stream.concat(Stream.of(call), Stream.of(file)).toArray()),
                Minio.CREDENTIALS);
    }

    private static Map<String, Long> requests(Server store) {
        LockSupport.parkNanos(METRICS_AGE.toNanos());
        return REQUESTS.matcher(Http.get(store.address(), "/minio/v2/metrics/cluster"))
                .results()
                .collect(toMap(
                        found -> found.group(1),
                        found -> (long) Double.parseDouble(found.group(2)),
                        Long::sum,
                        TreeMap::new));
    }

    private static String each(Map<String, Long> before, Map<String, Long> after, long count) {
        Map<String, Long> made = new TreeMap<>(after);
        made.replaceAll((api, total) -> total - before.getOrDefault(api, 0L));
        made.values().removeIf(total -> total == 0);
        return String.format(
                Locale.ROOT,
                "%.1f in all, from %s",
                made.values().stream().mapToLong(Long::longValue).sum() / (double) count,
                made);
    }
}
