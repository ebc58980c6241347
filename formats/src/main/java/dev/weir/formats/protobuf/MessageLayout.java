package dev.weir.formats.protobuf;

import com.google.protobuf.WireFormat;
import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.datum.RecordLayout;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays a message out as its own writers do: each field once, in the order of their numbers. */
final class MessageLayout {
    private MessageLayout() {}

    /** Empty where one field's meaning depends on others, as in a {@code oneof}, a well-known type or a map's entry. */
    static Optional<RecordLayout> of(MessagePlan plan) {
        if (plan.wellKnown != null || plan.isMapEntry || Stream.of(plan.fields).anyMatch(field -> field.oneOf() >= 0)) {
            return Optional.empty();
        }
        MessageReader reader = new MessageReader();
        return Optional.of(new RecordLayout(
                reader.input(),
                Stream.of(plan.fields).map(field -> layOut(field, reader)).toList()));
    }

    private static RecordLayout.Field layOut(MessagePlan.FieldPlan field, MessageReader reader) {
        int tag = field.descriptor().getNumber() << 3
                | (field.descriptor().isPacked() ? WireFormat.WIRETYPE_LENGTH_DELIMITED : field.wireType());
        ByteSink lead = new ByteSink();
        lead.writeVarLong(Integer.toUnsignedLong(tag));
        return new RecordLayout.Field(
                field.descriptor().getName(),
                Bytes.word(lead.bytes(), 0),
                lead.size(),
                wireOf(field),
                (in, datum) -> reader.addNext(field, tag, datum),
                (in, datum) -> reader.addMissing(field, datum));
    }

    private static RecordLayout.@Nullable Wire wireOf(MessagePlan.FieldPlan field) {
        return field.isRepeated()
                ? null
                : switch (field.type()) {
                    case STRING -> RecordLayout.Wire.TEXT;
                    case INT64 -> RecordLayout.Wire.VARINT;
                    case SINT64 -> RecordLayout.Wire.ZIGZAG;
                    case DOUBLE -> RecordLayout.Wire.DOUBLE;
                    default -> null;
                };
    }
}
