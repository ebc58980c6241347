package dev.weir.formats.decode;

import dev.weir.formats.Rejection;
import dev.weir.formats.datum.DatumSchema;
import dev.weir.formats.datum.DirectFields;
import dev.weir.formats.json.JsonDecoder;
import dev.weir.formats.registry.DatumReader;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.scalar.StoredNulls;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Input;
import dev.weir.model.schema.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Decodes records of Avro or Protobuf. */
final class DatumDecoder extends JsonDecoder {
    private final DatumReader reader;
    private final Map<DatumSchema, Optional<DirectFields>> directBySchema = new WeakHashMap<>();
    private @Nullable DatumSchema lastSchema;
    private @Nullable DirectFields direct;

    DatumDecoder(Input input, List<Field> fields, Scalars scalars, StoredNulls nulls) {
        super(fields, scalars, nulls);
        this.reader = new DatumReader(input, DatumReader.Part.VALUE);
    }

    @Override
    public boolean decode(ConsumerRecord<ByteBuffer, ByteBuffer> record, StructVector batch) throws Rejection {
        int from = reader.chooseSchema(record);
        if (!reader.schema().equals(lastSchema)) {
            lastSchema = reader.schema();
            direct = directBySchema
                    .computeIfAbsent(lastSchema, schema -> schema.layout()
                            .map(layout -> new DirectFields(layout, directColumns(layout), reader.datum())))
                    .orElse(null);
        }
        ByteBuffer value = record.value();
        if (direct != null && direct.read(value.array(), from, value.arrayOffset() + value.limit(), batch)) {
            decode(reader.datum(), direct.count(), batch);
        } else {
            decode(reader.read(record), 0, batch);
        }
        return true;
    }

    @Override
    protected @Nullable Type declaredType(String key) {
        return reader.schema().fields().get(key);
    }
}
