package dev.weir.ingest.read;

import dev.weir.model.KafkaPartition;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** From a reader to the writer on the same thread. Positions travel behind their records. */
public sealed interface ReadEvent permits Instruction.Assign, Instruction.Revoke, ReadEvent.Records, ReadEvent.Halt {
    String table();

    /** All the records of a Kafka partition since the last such message and before offset {@code next}; maybe none. */
    record Records(String table, KafkaPartition source, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long next)
            implements ReadEvent {}

    /** Nothing more will come for a table in this epoch, so deliver it at the next barrier, due or not. */
    record Halt(String table) implements ReadEvent {}
}
