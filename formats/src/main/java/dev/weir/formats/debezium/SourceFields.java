package dev.weir.formats.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.formats.Rejection;
import dev.weir.formats.json.JsonDecoder;
import dev.weir.formats.scalar.ScalarParser;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Fills the columns that come from a change's {@code source}, such as {@code $source.lsn}. */
final class SourceFields {
    private record Slot(int index, String name, List<String> keys, ScalarParser parser) {}

    private final List<Slot> slots = new ArrayList<>();

    SourceFields(List<Field> fields, Scalars scalars) {
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            if (field.origin() instanceof Origin.Source source) {
                slots.add(new Slot(index, field.name(), source.keys(), JsonDecoder.textParser(field, scalars)));
            }
        }
    }

    /** Appends nothing to a column whose value is missing or null. */
    void append(JsonNode source, StructVector batch) throws Rejection {
        for (Slot slot : slots) {
            JsonNode value = source;
            for (String key : slot.keys) {
                value = inAnyCase(value, key);
            }
            if (value.isMissingNode() || value.isNull()) {
                continue;
            }
            byte[] text = value.isTextual() ? value.asText().getBytes(UTF_8) : Change.spell(value);
            try {
                slot.parser.parse(text, 0, text.length, batch.field(slot.index));
            } catch (Rejection rejection) {
                throw rejection.in(slot.name);
            }
        }
    }

    private static JsonNode inAnyCase(JsonNode object, String key) {
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            if (member.getKey().equalsIgnoreCase(key)) {
                return member.getValue();
            }
        }
        return MissingNode.getInstance();
    }
}
