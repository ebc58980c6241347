package dev.weir.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ingest.kafka.BoundedConsumer;
import dev.weir.ingest.kafka.KafkaClients;
import dev.weir.model.pipeline.KafkaSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The bound rests on how Kafka's client treats a deserializer's exception, so it is tried on a real broker. */
class BoundedPollsIT {
    private static final int PARTITIONS = 3;
    private static final byte[] LARGE = new byte[3 << 20];

    @AutoClose
    private final Scenario scenario = new Scenario();

    private final String topic = scenario.topic("polled");

    BoundedPollsIT() throws IOException {
        scenario.createTopic("polled", PARTITIONS);
    }

    @Test
    void aFullPollLosesNoRecordWhereverItsBytesAreAndWhateverLiesBetween() throws IOException {
        List<String> committed = new ArrayList<>();
        try (KafkaProducer<byte[], byte[]> producer =
                Stack.kafka().producer(Map.of("compression.type", "zstd", "transactional.id", scenario.name))) {
            producer.initTransactions();
            for (int round = 0; round < 9; round++) {
                producer.beginTransaction();
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    producer.send(large(partition, round));
                }
                producer.flush();
                if (round % 4 == 1) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                    for (int partition = 0; partition < PARTITIONS; partition++) {
                        committed.add(partition + "@" + 2 * round); // each round ends with a marker
                    }
                }
            }
        }

        List<String> seen = new ArrayList<>();
        List<Integer> sizes = pollSizes(committed.size(), seen);

        assertThat(seen).containsExactlyInAnyOrderElementsOf(committed);
        assertThat(sizes)
                .as("the third record of 3 MB fills a poll")
                .contains(3)
                .allMatch(size -> size <= 3);
    }

    @Test
    void smallRecordsAndUncompressedOnesStillComeTwoThousandAPoll() throws IOException {
        send(0, "lz4", 1000);
        send(1, "none", 10_000);

        assertThat(pollSizes(4000, new ArrayList<>())).containsExactly(2000, 2000);
    }

    private ProducerRecord<byte[], byte[]> large(int partition, int round) {
        byte[] small = {1};
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                topic,
                partition,
                partition == 0 ? LARGE : small,
                partition == 1 ? LARGE : round % 2 == 0 ? null : small);
        record.headers().add("trace", partition == 2 ? LARGE : small);
        return record;
    }

    private void send(int partition, String codec, int bytes) throws IOException {
        try (KafkaProducer<byte[], byte[]> producer = Stack.kafka().producer(Map.of("compression.type", codec))) {
            for (int i = 0; i < 2000; i++) {
                producer.send(new ProducerRecord<>(topic, partition, new byte[] {1}, new byte[bytes]));
            }
        }
    }

    /** Also checks that no record comes from before a position that the consumer has shown. */
    private List<Integer> pollSizes(int records, List<String> seen) throws IOException {
        List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
        List<Integer> sizes = new ArrayList<>();
        Instant deadline = Instant.now().plusSeconds(30);
        try (BoundedConsumer consumer = KafkaClients.consumer(
                new KafkaSettings(Stack.kafka().address(), Map.of("max.partition.fetch.bytes", "50000000")))) {
            consumer.assign(partitions);
            partitions.forEach(partition -> consumer.seek(partition, 0));
            while (seen.size() < records && Instant.now().isBefore(deadline)) {
                List<Long> positions =
                        partitions.stream().map(consumer::position).toList();
                ConsumerRecords<ByteBuffer, ByteBuffer> polled = consumer.poll(Duration.ofMillis(100));
                for (ConsumerRecord<ByteBuffer, ByteBuffer> record : polled) {
                    assertThat(record.offset()).isGreaterThanOrEqualTo(positions.get(record.partition()));
                    seen.add(record.partition() + "@" + record.offset());
                }
                if (!polled.isEmpty()) {
                    sizes.add(polled.count());
                }
            }
        }
        return sizes;
    }
}
