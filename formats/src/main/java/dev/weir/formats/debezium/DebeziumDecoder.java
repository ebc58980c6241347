package dev.weir.formats.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.formats.Rejection;
import dev.weir.formats.ValueDecoder;
import dev.weir.formats.json.JsonDecoder;
import dev.weir.formats.scalar.EpochUnits;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.TimestampVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Input;
import dev.weir.model.pipeline.Origin;
import dev.weir.model.pipeline.TimeSpelling;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Decodes each change into one row of an append-only table. */
public final class DebeziumDecoder implements ValueDecoder {
    /** A column that takes a key of the row itself. */
    private record Taker(Field field, EpochUnits units) {}

    private final Input.Debezium debezium;
    private final List<Field> fields;
    private final JsonDecoder json;
    private final SourceFields sourceFields;
    private final Map<String, Taker> byKey = new HashMap<>();

    public DebeziumDecoder(Input.Debezium debezium, List<Field> fields, Scalars scalars) {
        this.debezium = debezium;
        this.fields = fields;
        this.json = new JsonDecoder(fields, scalars);
        this.sourceFields = new SourceFields(fields, scalars);
        for (Field field : fields) {
            if (field.origin() instanceof Origin.Keys path && path.keys().size() == 1) {
                // Debezium never counts in seconds.
                byKey.putIfAbsent(path.keys().get(0), new Taker(field, new EpochUnits(TimeSpelling.Count.MILLIS)));
            }
        }
    }

    @Override
    public boolean decode(byte[] bytes, int from, int to, StructVector batch) throws Rejection {
        Change change = Change.parse(bytes, from, to).orElse(null);
        if (change == null) {
            return false;
        }
        Long sourceMillis = change.sourceMillis();
        for (int index = 0; index < fields.size(); index++) {
            Origin origin = fields.get(index).origin();
            Vector vector = batch.field(index);
            if (origin == Origin.Part.OPERATION) {
                ((BytesVector) vector).append(change.operation().getBytes(UTF_8));
            } else if (origin == Origin.Part.SOURCE_TIME && sourceMillis != null) {
                if (vector instanceof TimestampVector times) {
                    times.appendKafkaTime(sourceMillis);
                } else {
                    ((LongVector) vector).append(sourceMillis);
                }
            }
        }
        sourceFields.append(change.source(), batch);
        byte[] row = Change.spell(change.schema().isMissingNode() ? implied(change.row()) : change.describedRow());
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

    private JsonNode implied(ObjectNode row) throws Rejection {
        for (Map.Entry<String, JsonNode> member : row.properties()) {
            Taker taker = byKey.get(member.getKey().toLowerCase(Locale.ROOT));
            if (taker != null) {
                try {
                    member.setValue(
                            ConnectValues.implied(member.getValue(), taker.field, taker.units, debezium.decimals()));
                } catch (Rejection rejection) {
                    throw rejection.in(taker.field.name());
                }
            }
        }
        return row;
    }
}
