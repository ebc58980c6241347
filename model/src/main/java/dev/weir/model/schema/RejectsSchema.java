package dev.weir.model.schema;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns and partitions of every table's rejects table. */
public final class RejectsSchema {
    /** What a reject keeps: enough to read the record again as if from Kafka. */
    public static final List<Column> COLUMNS = Stream.of(
                    "topic STRING",
                    "kafka_partition INT",
                    "kafka_offset BIGINT",
                    "kafka_time TIMESTAMP",
                    "key BINARY",
                    "value BINARY",
                    "headers ARRAY<STRUCT<key:STRING,value:BINARY>>",
                    "reason STRING")
            .map(Column::parse)
            .toList();

    /** Rejects are partitioned by the day on which they were rejected. */
    public static final Column DAY = Column.parse("dt STRING");

    private RejectsSchema() {}

    /** The day of a partition of the rejects table, if that is what a directory's name is. */
    public static Optional<LocalDate> day(String name) {
        return Optional.of(name)
                .filter(text -> text.matches("dt=[0-9]{4}-[0-9]{2}-[0-9]{2}"))
                .map(text -> LocalDate.parse(text.substring("dt=".length())));
    }
}
