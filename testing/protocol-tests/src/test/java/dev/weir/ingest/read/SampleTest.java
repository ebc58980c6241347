package dev.weir.ingest.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class SampleTest {
    private final byte[] response = new byte[10_000];
    private final Sample sample = new Sample(1000);

    @Test
    void eachPartitionKeepsItsNewestRecordsAndLargeOnesGoFirst() {
        for (int partition = 0; partition < 3; partition++) {
            for (int offset = 0; offset < 4; offset++) {
                sample.add(record(partition, offset, partition == 1 ? 10 : 400));
            }
        }

        assertThat(kept()).containsExactly("0@3", "1@0", "1@1", "1@2", "1@3", "2@3");
    }

    @Test
    void headersCountAndOneRecordIsKeptHoweverLarge() {
        sample.add(record(0, 0, 10));
        ConsumerRecord<ByteBuffer, ByteBuffer> large = record(0, 1, 10);
        large.headers().add("trace", new byte[2000]);
        sample.add(large);

        assertThat(kept()).containsExactly("0@1");
    }

    @Test
    void aRecordDoesNotKeepTheBrokersResponseOnTheHeap() {
        sample.add(record(0, 0, 10));

        assertThat(sample.records().get(0).value().array()).hasSize(10);
    }

    private List<String> kept() {
        return sample.records().stream()
                .map(record -> record.partition() + "@" + record.offset())
                .toList();
    }

    private ConsumerRecord<ByteBuffer, ByteBuffer> record(int partition, long offset, int bytes) {
        return new ConsumerRecord<>(
                "orders",
                partition,
                offset,
                0,
                TimestampType.CREATE_TIME,
                ConsumerRecord.NULL_SIZE,
                bytes,
                null,
                ByteBuffer.wrap(response).slice(100, bytes),
                new RecordHeaders(),
                Optional.empty());
    }
}
