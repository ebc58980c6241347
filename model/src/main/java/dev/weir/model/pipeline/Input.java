package dev.weir.model.pipeline;

import java.net.URI;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** How the values of a table's records are encoded. */
public sealed interface Input {
    record Json() implements Input {}

    /**
     * @param quote null where no character quotes
     * @param nullText null where an empty field without quotes is NULL
     * @param fields their names in order, in lower case
     * @param minFields how many a record must have; those that it lacks at its end are NULL
     */
    record Csv(char separator, @Nullable Character quote, @Nullable String nullText, List<String> fields, int minFields)
            implements Input {}

    /**
     * @param schema that of the records; with a registry, one that gives defaults and aliases, if any
     * @param registry null for records with no frame
     */
    record Avro(@Nullable Schema schema, @Nullable Registry registry) implements Input {}

    /** @param decimals null if not stated */
    record Debezium(@Nullable Decimals decimals) implements Input {}

    /** How Debezium was told to write decimals. */
    enum Decimals {
        BASE64,
        TEXT
    }

    /** A registry of schemas that speaks Confluent's protocol. */
    record Registry(URI url, @Nullable String user, @Nullable String password) {
        /** Leaves out the password. */
        @Override
        public String toString() {
            return "the schema registry at " + url;
        }
    }
}
