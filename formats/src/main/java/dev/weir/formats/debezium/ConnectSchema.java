package dev.weir.formats.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.formats.Rejection;
import dev.weir.formats.json.Envelope;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;

/** The schema that Kafka Connect's JSON converter puts beside each record: an object with a type, or null. */
public record ConnectSchema(JsonNode json) {
    /** Empty if the envelope is not Kafka Connect's. */
    public static Optional<ConnectSchema> of(Envelope envelope) {
        try {
            return Optional.of(parse(envelope.schema()))
                    .filter(json -> json.isNull() || json.path("type").isTextual())
                    .map(ConnectSchema::new);
        } catch (Rejection malformed) {
            return Optional.empty();
        }
    }

    /** The envelope's payload, with its decimals, dates and times decoded. */
    public JsonNode decode(Envelope envelope) throws Rejection {
        return ConnectValues.bySchema(parse(envelope.payload()), json, ConnectValues.Timestamps.INSTANT);
    }

    /** Whether {@link #decode} could change any value. */
    boolean hasEncodedValues() {
        return json.findValues("name").stream().anyMatch(name -> ConnectValues.isEncoding(name.asText()));
    }

    /** @param key in lower case */
    boolean hasField(String key) {
        return json.path("fields")
                .valueStream()
                .anyMatch(field ->
                        field.path("field").asText().toLowerCase(Locale.ROOT).equals(key));
    }

    private static JsonNode parse(ByteBuffer text) throws Rejection {
        return Change.readTree(text.array(), text.arrayOffset() + text.position(), text.arrayOffset() + text.limit());
    }
}
