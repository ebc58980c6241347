package dev.weir.ingest.flink;

import dev.weir.ingest.read.Instruction;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the enumerator and the readers say to each other. */
final class Events {
    private Events() {}

    /** To a reader. */
    record Follow(Instruction instruction) implements SourceEvent {}

    /** From a reader that has followed this many instructions and has nothing left to read. */
    record CaughtUp(int instructions) implements SourceEvent {}

    /** From a reader whose next offset for a table is gone from Kafka, once what it had read is committed. */
    record Halted(String table, long epoch) implements SourceEvent {}
}
