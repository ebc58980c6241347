package dev.weir.formats.datum;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.formats.Rejection;
import dev.weir.model.schema.Type;
import java.util.Map;
import java.util.Optional;

/** The schema that wrote some records, ready to read them. An instance serves one thread. */
public interface DatumSchema {
    /** Adds the one value that {@code bytes[from, to)} hold. */
    void read(byte[] bytes, int from, int to, Datum datum) throws Rejection;

    /** Empty unless it is a record whose fields can be read one by one. */
    Optional<RecordLayout> layout();

    /**
     * The fields of a record, in order, with the column type that holds each; none if that is not a record.
     *
     * @param path the fields that lead to it; none for the whole
     */
    Map<String, Type> fields(String... path);

    /** The schema as Kafka Connect's JSON converter would give it; missing where the format does not keep Connect's names. */
    default JsonNode connectSchema() {
        return MissingNode.getInstance();
    }
}
