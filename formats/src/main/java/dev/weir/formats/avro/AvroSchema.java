package dev.weir.formats.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.formats.Rejection;
import dev.weir.formats.datum.BinaryInput;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DatumSchema;
import dev.weir.formats.datum.RecordLayout;
import dev.weir.formats.datum.Step;
import dev.weir.model.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads records that are one Avro datum each. */
public final class AvroSchema implements DatumSchema {
    /** Debezium's schemas are shallow. This ends the walk through one whose records hold themselves. */
    private static final int CONNECT_DEPTH = 5;

    /** Far more than two images of the widest table have. */
    private static final int CONNECT_FIELDS = 50_000;

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Schema schema;
    private final Step step;
    private final List<RecordLayout.Field> laidOut = new ArrayList<>();
    private final BinaryInput in = new BinaryInput("Avro");
    private @Nullable JsonNode connectSchema;
    private int connectFields;

    /** @param reader gives aliases, and defaults for the fields that the writer lacks */
    public AvroSchema(Schema writer, @Nullable Schema reader) {
        this.schema = reader == null ? writer : reader;
        this.step = StepCompiler.of(writer, reader, laidOut);
    }

    @Override
    public void read(byte[] bytes, int from, int to, Datum datum) throws Rejection {
        in.start(bytes, from, to);
        step.run(in, datum);
        if (!in.isAtEnd()) {
            throw in.malformed("bytes follow the last field, so another schema wrote it");
        }
    }

    @Override
    public Optional<RecordLayout> layout() {
        return laidOut.isEmpty() ? Optional.empty() : Optional.of(new RecordLayout(in, laidOut));
    }

    @Override
    public Map<String, Type> fields(String... path) {
        List<Schema.Field> fields = fieldsOf(schema);
        for (String name : path) {
            fields = fields.stream()
                    .filter(field -> field.name().equals(name))
                    .flatMap(field -> fieldsOf(field.schema()).stream())
                    .toList();
        }
        Map<String, Type> types = new LinkedHashMap<>();
        fields.forEach(field -> types.put(field.name(), AvroTypes.of(field.schema())));
        return types;
    }

    private static List<Schema.Field> fieldsOf(Schema nullable) {
        Schema schema = AvroTypes.withoutNull(nullable);
        return schema.getType() == Schema.Type.RECORD ? schema.getFields() : List.of();
    }

    @Override
    public JsonNode connectSchema() {
        if (connectSchema == null) {
            connectSchema = forConnect(schema, CONNECT_DEPTH);
        }
        return connectSchema;
    }

    /** Connect's converters for Avro keep what Avro has no word for in properties named {@code connect.*}. */
    private ObjectNode forConnect(Schema nullable, int depth) {
        Schema schema = AvroTypes.withoutNull(nullable);
        ObjectNode described = JSON.createObjectNode()
                .put("name", Objects.toString(schema.getProp("connect.name"), ""))
                .put(
                        "type",
                        switch (schema.getType()) {
                            case INT -> "int32";
                            case LONG -> "int64";
                            case RECORD -> "struct";
                            default -> schema.getType().getName();
                        });
        described.set("parameters", JSON.valueToTree(schema.getObjectProp("connect.parameters")));
        if (++connectFields < CONNECT_FIELDS && depth > 0) {
            switch (schema.getType()) {
                case ARRAY -> described.set("items", forConnect(schema.getElementType(), depth - 1));
                case MAP -> described.set("values", forConnect(schema.getValueType(), depth - 1));
                case RECORD ->
                    described
                            .putArray("fields")
                            .addAll(schema.getFields().stream()
                                    .map(field -> forConnect(field.schema(), depth - 1)
                                            .put("field", field.name()))
                                    .toList());
                default -> {}
            }
        }
        return described;
    }
}
