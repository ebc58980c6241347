package dev.weir.formats.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.weir.formats.Rejection;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DatumSchema;
import dev.weir.formats.datum.RecordLayout;
import dev.weir.formats.datum.TypeBudget;
import dev.weir.model.schema.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads records that are one Protobuf message each. */
public final class ProtobufSchema implements DatumSchema {
    private final MessagePlan plan;
    private final MessageReader reader = new MessageReader();

    public ProtobufSchema(Descriptor message) {
        this.plan = MessagePlan.of(message);
    }

    @Override
    public void read(byte[] bytes, int from, int to, Datum datum) throws Rejection {
        reader.read(plan, bytes, from, to, datum);
    }

    @Override
    public Optional<RecordLayout> layout() {
        return MessageLayout.of(plan);
    }

    @Override
    public Map<String, Type> fields(String... path) {
        Descriptor message = plan.descriptor;
        for (String name : path) {
            FieldDescriptor field = message.findFieldByName(name);
            if (field == null || field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
                return Map.of();
            }
            message = field.getMessageType();
        }
        Map<String, Type> types = new LinkedHashMap<>();
        MessagePlan.inOrder(message)
                .forEach(field -> types.put(field.getName(), TypeBudget.fitting(typeOf(field, new TypeBudget()))));
        return types;
    }

    private static Type typeOf(FieldDescriptor field, TypeBudget budget) {
        if (field.isMapField() && MessagePlan.isMapEntry(field.getMessageType())) {
            List<FieldDescriptor> entry = MessagePlan.inOrder(field.getMessageType());
            return new Type.MapOf(typeOf(entry.get(0), budget), typeOf(entry.get(1), budget));
        }
        Type one =
                switch (field.getType()) {
                    case BOOL -> Type.Simple.BOOLEAN;
                    case INT32, SINT32, SFIXED32 -> Type.Simple.INT;
                    case UINT32, FIXED32, INT64, SINT64, SFIXED64 -> Type.Simple.BIGINT;
                    case UINT64, FIXED64 -> new Type.Decimal(20, 0);
                    case FLOAT -> Type.Simple.FLOAT;
                    case DOUBLE -> Type.Simple.DOUBLE;
                    case STRING, ENUM -> Type.Simple.STRING;
                    case BYTES -> Type.Simple.BINARY;
                    case MESSAGE, GROUP -> typeOf(field.getMessageType(), budget);
                };
        return field.isRepeated() ? new Type.ArrayOf(one) : one;
    }

    private static Type typeOf(Descriptor message, TypeBudget budget) {
        WellKnown known = WellKnown.of(message);
        if (known != null) {
            return Objects.requireNonNullElseGet(
                    known.type(), () -> typeOf(message.getFields().get(0), budget));
        }
        return budget.struct(message, () -> MessagePlan.inOrder(message).stream()
                .map(field -> Map.entry(field.getName(), typeOf(field, budget))));
    }
}
