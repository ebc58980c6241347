package dev.weir.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** Has Jackson write a row of {@link Samples} in one of the many ways that mean the same. */
public final class Spelling {
    private static final JsonFactory JSON = new JsonFactory();

    private final Random random;

    public Spelling(Random random) {
        this.random = random;
    }

    public byte[] of(Type.Struct type, List<Object> row) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(bytes)) {
            out.configure(JsonWriteFeature.ESCAPE_NON_ASCII.mappedFeature(), random.nextBoolean());
            out.configure(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8.mappedFeature(), random.nextBoolean());
            out.configure(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS.mappedFeature(), random.nextInt(5) == 0);
            if (random.nextInt(4) == 0) {
                out.useDefaultPrettyPrinter();
            }
            write(type, row, out);
        }
        return bytes.toByteArray();
    }

    private void write(Type type, Object value, JsonGenerator out) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (type instanceof Type.Struct struct) {
            writeStruct(struct, (List<?>) value, out);
        } else if (type instanceof Type.ArrayOf array) {
            out.writeStartArray();
            for (Object element : (List<?>) value) {
                write(array.element(), element, out);
            }
            out.writeEndArray();
        } else if (type instanceof Type.MapOf map) {
            out.writeStartObject();
            for (Object pair : (List<?>) value) {
                out.writeFieldName(((List<?>) pair).get(0).toString());
                write(map.value(), ((List<?>) pair).get(1), out);
            }
            out.writeEndObject();
        } else if (value instanceof ByteBuffer bytes) {
            out.writeBinary(bytes.array());
        } else {
            out.writeObject(value instanceof Number || value instanceof Boolean ? value : value.toString());
        }
    }

    private void writeStruct(Type.Struct type, List<?> values, JsonGenerator out) throws IOException {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, values.size()).boxed().toList());
        if (random.nextInt(3) == 0) {
            Collections.shuffle(order, random);
        }
        out.writeStartObject();
        for (int index : order) {
            if (random.nextInt(20) == 0) {
                out.writeFieldName("extra" + index);
                out.writeRawValue("[{\"a\":[-1.5e3,true,null,\"\\\"\"]},{}]");
            }
            if (values.get(index) != null || random.nextBoolean()) {
                Column field = type.fields().get(index);
                out.writeFieldName(random.nextInt(10) == 0 ? field.name().toUpperCase(Locale.ROOT) : field.name());
                write(field.type(), values.get(index), out);
            }
        }
        out.writeEndObject();
    }
}
