package dev.weir.formats.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.formats.Rejection;
import dev.weir.formats.json.JsonDecoder;
import dev.weir.formats.scalar.EpochUnits;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Input;
import dev.weir.model.pipeline.Origin;
import dev.weir.model.pipeline.TimeSpelling;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Decodes each change into one row of an append-only table. */
public final class DebeziumDecoder extends JsonDecoder {
    /** A column that reads a top-level key of the row, and the units that its numbers have had. */
    private record KeyColumn(Field field, EpochUnits units) {}

    private final Input.Debezium debezium;

    private final ChangeFields changeFields;
    private final Map<String, KeyColumn> byKey = new HashMap<>();

    public DebeziumDecoder(Input.Debezium debezium, List<Field> fields, Scalars scalars) {
        super(fields, scalars);
        this.debezium = debezium;
        this.changeFields = new ChangeFields(fields, scalars);
        for (Field field : fields) {
            if (field.origin() instanceof Origin.Keys path && path.keys().size() == 1) {
                // Debezium never counts in seconds.
                byKey.putIfAbsent(path.keys().get(0), new KeyColumn(field, new EpochUnits(TimeSpelling.Count.MILLIS)));
            }
        }
    }

    @Override
    public boolean decode(byte[] bytes, int from, int to, StructVector batch) throws Rejection {
        Change change = Change.parse(bytes, from, to).orElse(null);
        if (change == null) {
            return false;
        }
        changeFields.append(change, batch);
        byte[] row =
                Change.toJson(change.schema().isMissingNode() ? byColumnType(change.row()) : change.describedRow());
        return super.decode(row, 0, row.length, batch);
    }

    private JsonNode byColumnType(ObjectNode row) throws Rejection {
        for (Map.Entry<String, JsonNode> member : row.properties()) {
            KeyColumn column = byKey.get(member.getKey().toLowerCase(Locale.ROOT));
            if (column != null) {
                try {
                    member.setValue(ConnectValues.byColumnType(
                            member.getValue(), column.field, column.units, debezium.decimals()));
                } catch (Rejection rejection) {
                    throw rejection.in(column.field.name());
                }
            }
        }
        return row;
    }
}
