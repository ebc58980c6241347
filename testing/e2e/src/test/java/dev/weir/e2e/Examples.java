package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.testbed.Checkout;
import dev.weir.testbed.Child;
import dev.weir.testbed.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Runs the scripts of {@code examples/sql} in one scenario, whose environment has their variables. */
record Examples(Scenario scenario) {
    static Path file(String name) {
        return Checkout.root().resolve("examples").resolve(name);
    }

    static List<String> lines(String name) throws IOException {
        return Files.readAllLines(file(name));
    }

    /** One of the jars that users bring. */
    static Path jar(String prefix) throws IOException {
        try (Stream<Path> jars = Files.list(Checkout.root().resolve("testing/testbed/connectors/target/lib"))) {
            return jars.filter(jar -> jar.getFileName().toString().startsWith(prefix))
                    .findAny()
                    .orElseThrow();
        }
    }

    /** The lines of the tables that were printed, with one space between their cells. */
    static List<String> printed(Child.Result result) {
        return result.out()
                .lines()
                .filter(line -> line.startsWith("|"))
                .map(line -> line.replaceAll("[| ]+", " ").strip())
                .toList();
    }

    Child start(String script, Object... options) throws IOException {
        describeServers();
        return scenario.weir(Stream.concat(
                        Stream.of("sql", file("sql/" + script + ".sql"), "--checkpoints", "checkpoints"),
                        Stream.of(options))
                .toArray());
    }

    /** Makes a topic of one partition, and puts its name in a variable. */
    void topic(String variable, List<String> values) throws IOException {
        describeServers();
        scenario.createTopic(variable, 1);
        scenario.send(variable, 0, values);
        scenario.environment.put(variable, scenario.topic(variable));
    }

    void pipelineWithS3() throws IOException {
        scenario.environment.putAll(Minio.CREDENTIALS);
        scenario.pipeline("s3: {endpoint: \"http://" + Stack.store().address() + "\", path-style: true}");
    }

    List<ConsumerRecord<byte[], byte[]>> records(String variable) {
        TopicPartition partition = new TopicPartition(scenario.topic(variable), 0);
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", scenario.environment.get("KAFKA"), "auto.offset.reset", "earliest"),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            for (long end = consumer.endOffsets(List.of(partition)).get(partition);
                    consumer.position(partition) < end; ) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    List<String> texts(String variable) {
        return records(variable).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    private void describeServers() throws IOException {
        scenario.environment.putAll(
                Map.of("KAFKA", Stack.kafka().address(), "METASTORE", Stack.metastore(), "DB", scenario.name));
    }
}
