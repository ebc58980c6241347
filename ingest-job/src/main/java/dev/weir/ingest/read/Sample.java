package dev.weir.ingest.read;

import static java.util.Comparator.comparingLong;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The newest records of some Kafka partitions that fit in a number of bytes, and at least one. When it is full, the
 * partition that holds the most gives up its oldest record, so large records do not crowd out other partitions.
 */
final class Sample {
    private static final class Share {
        private final Deque<ConsumerRecord<ByteBuffer, ByteBuffer>> records = new ArrayDeque<>();
        private long bytes;
    }

    private final long maxBytes;
    private final Map<TopicPartition, Share> shares = new LinkedHashMap<>();
    private long bytes;
    private int count;

    Sample(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    void add(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        Share share =
                shares.computeIfAbsent(new TopicPartition(record.topic(), record.partition()), key -> new Share());
        long added = bytesOf(record);
        share.records.add(copy(record));
        share.bytes += added;
        bytes += added;
        count++;
        while (bytes > maxBytes && count > 1) {
            Share largest = Collections.max(shares.values(), comparingLong(each -> each.bytes));
            long freed = bytesOf(largest.records.remove());
            largest.bytes -= freed;
            bytes -= freed;
            count--;
        }
    }

    List<ConsumerRecord<ByteBuffer, ByteBuffer>> records() {
        return shares.values().stream().flatMap(share -> share.records.stream()).toList();
    }

    private static long bytesOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        long size = (long) Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
        for (Header header : record.headers()) {
            size += header.key().length() + (header.value() == null ? 0 : header.value().length);
        }
        return size;
    }

    /** A record that came uncompressed is a view of the broker's whole response, and would keep that on the heap. */
    private static ConsumerRecord<ByteBuffer, ByteBuffer> copy(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        Headers headers = new RecordHeaders();
        record.headers().forEach(header -> headers.add(header.key(), header.value()));
        return new ConsumerRecord<>(
                record.topic(),
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.timestampType(),
                record.serializedKeySize(),
                record.serializedValueSize(),
                copy(record.key()),
                copy(record.value()),
                headers,
                record.leaderEpoch());
    }

    private static @Nullable ByteBuffer copy(@Nullable ByteBuffer buffer) {
        return buffer == null ? null : ByteBuffer.wrap(Utils.toArray(buffer));
    }
}
