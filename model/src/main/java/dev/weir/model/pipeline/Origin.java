package dev.weir.model.pipeline;

import java.util.List;
import java.util.Locale;

/** Where in a Kafka record a column's value comes from. */
public sealed interface Origin {
    /** A field of the record's value, by the keys that lead to it. Keys match in any case. */
    record Keys(List<String> keys) implements Origin {
        public Keys {
            keys = keys.stream().map(key -> key.toLowerCase(Locale.ROOT)).toList();
        }
    }

    /** A field of the {@code source} of one of Debezium's changes, by the keys that lead to it. Keys match in any case. */
    record Source(List<String> keys) implements Origin {}

    /** A Flink SQL expression over the other columns. */
    record Computed(String sql) implements Origin {}

    /** The last header of this name. */
    record Header(String name) implements Origin {}

    /** What the pipeline file spells with a dollar, such as {@code $offset}. */
    enum Part implements Origin {
        KEY,
        HEADERS,
        TOPIC,
        PARTITION,
        OFFSET,
        TIME,
        /** The keys that no column has, as JSON. */
        REST,
        /** Debezium's letter for the change. */
        OPERATION,
        /** When the change was made in Debezium's source. */
        SOURCE_TIME;

        @Override
        public String toString() {
            return "$" + name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
