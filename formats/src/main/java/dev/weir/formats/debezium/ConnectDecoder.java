package dev.weir.formats.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.weir.formats.Rejection;
import dev.weir.formats.ValueDecoder;
import dev.weir.formats.json.Envelope;
import dev.weir.formats.json.JsonDecoder;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Origin;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decodes JSON records. Of one in Kafka Connect's envelope it decodes the payload, unless the table's columns are
 * meant for the envelope itself.
 */
public final class ConnectDecoder implements ValueDecoder {
    private static final Set<String> ENVELOPE_KEYS = Set.of("schema", "payload");
    private static final ByteBuffer NULL = ByteBuffer.wrap("null".getBytes(UTF_8));

    private final JsonDecoder json;
    private final Envelope.Finder finder = new Envelope.Finder();

    /** The record's own keys that columns read. */
    private final Set<String> keys;

    /** The schema of the last envelope, which the next one mostly repeats. */
    private ByteBuffer schemaText = ByteBuffer.allocate(0);

    /** Null if envelopes with that schema are read as they stand. */
    private @Nullable ConnectSchema schema;

    private boolean hasEncodedValues;

    /** @param fields all of the table's */
    public ConnectDecoder(List<Field> fields, JsonDecoder json) {
        this.json = json;
        this.keys = fields.stream()
                .map(Field::origin)
                .filter(Origin.Keys.class::isInstance)
                .map(origin -> ((Origin.Keys) origin).keys().get(0))
                .collect(toSet());
    }

    @Override
    public boolean decode(byte[] bytes, int from, int to, StructVector batch) throws Rejection {
        Envelope envelope = finder.find(bytes, from, to);
        ConnectSchema described = envelope == null ? null : schemaOf(envelope);
        if (envelope == null || described == null) {
            return json.decode(bytes, from, to, batch);
        }
        ByteBuffer payload = envelope.payload();
        if (payload.equals(NULL)) {
            return false;
        }
        if (bytes[payload.position()] != '{') {
            throw Rejection.ofRecord("the payload in Kafka Connect's envelope is not an object");
        }
        if (!hasEncodedValues) {
            return json.decode(bytes, payload.position(), payload.limit(), batch);
        }
        byte[] row = Change.spell(described.decode(envelope));
        return json.decode(row, 0, row.length, batch);
    }

    @Override
    public Map<String, Long> takeUnknownKeys() {
        return json.takeUnknownKeys();
    }

    @Override
    public List<String> keysIfNoneIsRead() {
        return json.keysIfNoneIsRead();
    }

    @Override
    public int nestedValues() {
        return json.nestedValues();
    }

    private @Nullable ConnectSchema schemaOf(Envelope envelope) {
        if (!envelope.schema().equals(schemaText)) {
            // A copy, so as not to keep the whole fetch that the record came in.
            schemaText = ByteBuffer.allocate(envelope.schema().remaining())
                    .put(envelope.schema().duplicate())
                    .flip();
            schema = ConnectSchema.of(envelope).filter(this::isForPayload).orElse(null);
            hasEncodedValues = schema != null && schema.hasEncodedValues();
        }
        return schema;
    }

    /** A column that reads {@code schema} or {@code payload} means the envelope's, unless the payload has that field. */
    private boolean isForPayload(ConnectSchema found) {
        return !ENVELOPE_KEYS.containsAll(keys)
                && ENVELOPE_KEYS.stream().filter(keys::contains).allMatch(found::hasField);
    }
}
