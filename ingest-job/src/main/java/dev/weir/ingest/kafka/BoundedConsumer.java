package dev.weir.ingest.kafka;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose polls are bounded in decompressed bytes. Kafka's own settings bound only the number of records and
 * their compressed size, and a megabyte of those can be a gigabyte on the heap.
 *
 * <p>Kafka's client decompresses one record at a time, and hands each to the deserializer. If that throws, the poll
 * returns the records before it, the position stays behind it, and the next poll begins with it. The exception would
 * reach the caller only from a poll's first record, which is never refused.
 */
public final class BoundedConsumer extends KafkaConsumer<ByteBuffer, ByteBuffer> {
    /** A poll ends with the record that reaches this. */
    public static final long POLL_BYTES = 8L << 20;

    private final Meter meter;

    BoundedConsumer(Map<String, Object> properties) {
        this(properties, new Meter());
    }

    private BoundedConsumer(Map<String, Object> properties, Meter meter) {
        super(properties, meter, meter);
        this.meter = meter;
    }

    @Override
    public ConsumerRecords<ByteBuffer, ByteBuffer> poll(Duration timeout) {
        meter.bytes = 0;
        try {
            return super.poll(timeout);
        } finally {
            meter.array = null;
        }
    }

    /** The heap that the last poll took for decompressed records. */
    public long polledBytes() {
        return meter.bytes;
    }

    /**
     * Adds up the arrays behind keys and values. A decompressed record has an array of its own, which holds its headers
     * too. Records that came uncompressed share the array of the broker's response, and take no more heap.
     */
    private static final class Meter extends ByteBufferDeserializer {
        /** One record uses its array at most twice, for its key and its value. */
        private static final int USES_IF_SHARED = 3;

        private long bytes;
        private byte @Nullable [] array;
        private int uses;

        @Override
        @SuppressWarnings("ByteBufferBackingArray") // the whole array is what takes the heap
        public ByteBuffer deserialize(String topic, Headers headers, ByteBuffer data) {
            byte[] backing = data.array();
            if (backing != array) {
                if (bytes >= POLL_BYTES) {
                    throw new SerializationException("the poll is full");
                }
                array = backing;
                uses = 1;
                bytes += backing.length;
            } else if (++uses == USES_IF_SHARED) {
                bytes -= backing.length;
            }
            return data;
        }

        /** Kafka's client logs this as an error whenever a poll is full, unless its CompletedFetch logger is off. */
        @Override
        public String toString() {
            return "(harmless: Weir ends a poll at " + (POLL_BYTES >> 20) + " MB, and the next one goes on from there)";
        }
    }
}
