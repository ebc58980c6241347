package dev.weir.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.bytes.Utf8;
import dev.weir.model.WeirException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Compiles a writer's schema into a {@link Step}. */
final class Steps {
    /** The records of the reader's schema by their full names. They give defaults for the fields that the writer lacks. */
    private final Map<String, Schema> readerRecords = new HashMap<>();

    private final IdentityHashMap<Schema, Step> compiled = new IdentityHashMap<>();

    private Steps() {}

    static Step of(Schema writer, @Nullable Schema reader) {
        Steps steps = new Steps();
        if (reader == null) {
            return steps.compile(writer);
        }
        Schema renamed = Schema.applyAliases(writer, reader);
        steps.gather(reader);
        steps.readerRecords.put(renamed.getFullName(), reader);
        return steps.compile(renamed);
    }

    private void gather(Schema schema) {
        switch (schema.getType()) {
            case RECORD -> {
                if (readerRecords.putIfAbsent(schema.getFullName(), schema) == null) {
                    schema.getFields().forEach(field -> gather(field.schema()));
                }
            }
            case UNION -> schema.getTypes().forEach(this::gather);
            case ARRAY -> gather(schema.getElementType());
            case MAP -> gather(schema.getValueType());
            default -> {}
        }
    }

    private Step compile(Schema schema) {
        return LogicalSteps.of(schema).orElseGet(() -> switch (schema.getType()) {
            case NULL -> through -> through.out().writeNull();
            case BOOLEAN -> through -> through.out().writeBoolean(through.in().readBoolean());
            case INT -> through -> through.out().writeNumber(through.in().readInt());
            case LONG -> through -> through.out().writeNumber(through.in().readLong());
            case FLOAT -> through -> through.out().writeNumber(through.in().readFloat());
            case DOUBLE -> through -> through.out().writeNumber(through.in().readDouble());
            case STRING ->
                through -> {
                    int length = text(through);
                    through.out().writeUTF8String(through.slice(), 0, length);
                };
            case BYTES, FIXED ->
                through -> {
                    int length = bytes(schema, through);
                    through.out().writeBinary(through.slice(), 0, length);
                };
            case ENUM ->
                choice(schema.getEnumSymbols().stream()
                        .<Step>map(symbol -> through -> through.out().writeString(symbol))
                        .toList());
            case UNION -> choice(schema.getTypes().stream().map(this::compile).toList());
            case ARRAY -> array(compile(schema.getElementType()));
            case MAP -> map(compile(schema.getValueType()));
            case RECORD -> record(schema);
        });
    }

    /** Takes the bytes of a {@code bytes} or a {@code fixed}, and returns how many. */
    static int bytes(Schema schema, Transcoder through) throws IOException {
        return through.take(
                schema.getType() == Schema.Type.FIXED
                        ? schema.getFixedSize()
                        : through.in().readLong());
    }

    private static int text(Transcoder through) throws IOException, Rejection {
        int length = through.take(through.in().readLong());
        if (!Utf8.isValid(through.slice(), 0, length)) {
            throw Rejection.ofRecord("bad Avro: a string is not UTF-8");
        }
        return length;
    }

    private static Step choice(List<Step> steps) {
        return through -> {
            int index = through.in().readIndex();
            if (index < 0 || index >= steps.size()) {
                throw Rejection.ofRecord("bad Avro: a union or an enum has no choice " + index);
            }
            steps.get(index).run(through);
        };
    }

    private static Step array(Step element) {
        return through -> {
            through.out().writeStartArray();
            for (long left = nextBlock(through); left > 0; left = left > 1 ? left - 1 : nextBlock(through)) {
                through.checkSize();
                element.run(through);
            }
            through.out().writeEndArray();
        };
    }

    private static Step map(Step value) {
        return through -> {
            through.out().writeStartObject();
            for (long left = nextBlock(through); left > 0; left = left > 1 ? left - 1 : nextBlock(through)) {
                through.checkSize();
                int length = text(through);
                through.out().writeFieldName(new String(through.slice(), 0, length, UTF_8));
                value.run(through);
            }
            through.out().writeEndObject();
        };
    }

    /** Arrays and maps come in blocks, each behind its count. */
    private static long nextBlock(Transcoder through) throws IOException {
        return through.in().readArrayStart();
    }

    private Step record(Schema schema) {
        Step known = compiled.get(schema);
        if (known != null) {
            return known;
        }
        List<SerializedString> names = new ArrayList<>();
        List<Step> values = new ArrayList<>();
        Step step = through -> {
            through.out().writeStartObject();
            through.checkSize();
            for (int i = 0; i < names.size(); i++) {
                through.out().writeFieldName(names.get(i));
                values.get(i).run(through);
            }
            through.out().writeEndObject();
        };
        compiled.put(schema, step); // before its fields, which may be of this very record
        for (Schema.Field field : schema.getFields()) {
            names.add(new SerializedString(field.name()));
            values.add(compile(field.schema()));
        }
        for (Schema.Field field :
                readerRecords.getOrDefault(schema.getFullName(), schema).getFields()) {
            if (field.hasDefaultValue() && schema.getField(field.name()) == null) {
                String json = defaultOf(field);
                names.add(new SerializedString(field.name()));
                values.add(through -> through.out().writeRawValue(json));
            }
        }
        return step;
    }

    /** By way of Avro's encoding, so that its logical type counts. */
    private static String defaultOf(Schema.Field field) {
        try {
            ByteArrayOutputStream encoded = new ByteArrayOutputStream();
            new GenericDatumWriter<>(field.schema())
                    .write(
                            GenericData.get().getDefaultValue(field),
                            EncoderFactory.get().directBinaryEncoder(encoded, null));
            ByteSink json = new Transcoder().toJson(of(field.schema(), null), encoded.toByteArray(), 0, encoded.size());
            return new String(json.bytes(), 0, json.size(), UTF_8);
        } catch (IOException | Rejection failure) {
            throw WeirException.usage("The default of " + field.name() + " in input.schema cannot be used: "
                    + failure.getMessage() + ".");
        }
    }
}
