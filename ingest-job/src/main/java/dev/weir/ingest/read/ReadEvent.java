package dev.weir.ingest.read;

import dev.weir.model.KafkaPartition;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a reader passes to the writer on the same thread. An offset never arrives ahead of the records before it. */
public sealed interface ReadEvent permits Instruction.Assign, Instruction.Revoke, ReadEvent.Records, ReadEvent.Halt {
    String table();

    /** All the records of a Kafka partition since the last such message and before offset {@code next}; maybe none. */
    record Records(String table, KafkaPartition source, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long next)
            implements ReadEvent {}

    /** Nothing more will come for a table in this epoch, so commit it at the next checkpoint, even if it is not due. */
    record Halt(String table) implements ReadEvent {}
}
