package dev.weir.ingest.read;

import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** From the dispatcher to one reader. */
public sealed interface Instruction extends Serializable {
    String table();

    /**
     * Read these Kafka partitions for a table. A new epoch replaces all that came before; the same one adds to it.
     *
     * @param ends where to stop in each; none for a run that goes on
     */
    record Assign(String table, long epoch, List<Position> positions, Map<KafkaPartition, Long> ends)
            implements Instruction, ReadEvent {}

    /** Stop reading for a table, and drop what is not delivered. */
    record Revoke(String table) implements Instruction, ReadEvent {}
}
