package dev.weir.formats.json;

import dev.weir.formats.NewField;
import dev.weir.formats.Rejection;
import dev.weir.formats.ValueDecoder;
import dev.weir.formats.bytes.Utf8;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DatumJson;
import dev.weir.formats.datum.RecordLayout;
import dev.weir.formats.registry.Frame;
import dev.weir.formats.scalar.ScalarParser;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.scalar.StoredNulls;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Origin;
import dev.weir.model.schema.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decodes records that are one JSON object each. A subclass first turns its own format into such an object, or into a
 * {@link Datum}, which finds its columns by the same rules.
 */
public class JsonDecoder implements ValueDecoder {
    private final JsonScanner scanner = new JsonScanner();
    private final UnknownKeys unknownKeys = new UnknownKeys();
    private final StructReader root;
    private final boolean readsKeys;

    /** The last record, unless that is in the scanner. It may lack fields that went straight into columns. */
    private @Nullable Datum datum;

    private int filled;
    private long unknownBefore;

    /** For fields that store no NULL in place of a bad value. */
    public JsonDecoder(List<Field> fields, Scalars scalars) {
        this(fields, scalars, new StoredNulls());
    }

    /** @param fields of a batch. Those that do not come from the value's keys are left as they are, or else NULL. */
    public JsonDecoder(List<Field> fields, Scalars scalars, StoredNulls nulls) {
        this.root = new ReaderFactory(scalars, unknownKeys, nulls).record(fields);
        this.readsKeys = fields.stream().anyMatch(field -> field.origin() instanceof Origin.Keys);
    }

    /** Reads a value that stands alone as text, as in CSV. One of a nested type is JSON. */
    public static ScalarParser textParser(Field field, Scalars scalars) {
        Scalars spelled = scalars.spelled(field.spelling());
        if (!field.type().isNested()) {
            return spelled.quoted(field.type());
        }
        JsonScanner own = new JsonScanner();
        ValueReader reader = new ReaderFactory(spelled, new UnknownKeys(), new StoredNulls()).value(field.type(), "");
        return (text, from, to, vector) -> {
            own.start(text, from, to);
            try {
                reader.read(own, vector);
                own.expectEnd();
            } catch (Rejection rejection) {
                // Only this value is JSON, so the rest of the record may be sound.
                throw field.storesNull() && !rejection.isOfValue()
                        ? Rejection.ofValue("cannot be read", rejection.reason())
                        : rejection;
            }
        };
    }

    /** A registry's frame before the object is passed over, as JSON can be read without its schema. */
    @Override
    public boolean decode(ConsumerRecord<ByteBuffer, ByteBuffer> record, StructVector batch) throws Rejection {
        ByteBuffer value = record.value();
        int to = value.arrayOffset() + value.limit();
        return decode(value.array(), Frame.startOfJson(value.array(), to - value.remaining(), to), to, batch);
    }

    protected final int[] directColumns(RecordLayout layout) {
        return root.members().directColumns(layout);
    }

    /** @param direct how many columns have been filled from fields that were left out of the datum */
    protected final void decode(Datum record, int direct, StructVector batch) throws Rejection {
        if (!ValueReader.isObject(record, 0)) {
            throw Rejection.ofRecord("the record's schema is not that of a record: it holds one value");
        }
        datum = record;
        unknownBefore = unknownKeys.seen();
        filled = root.readFields(record, 0, direct, batch);
        if (!record.unknownFields().isEmpty()) {
            record.unknownFields().forEach(name -> unknownKeys.increment(unknownKeys.count(name)));
        }
    }

    public boolean decode(byte[] bytes, int from, int to, StructVector batch) throws Rejection {
        datum = null;
        scanner.start(bytes, from, to);
        unknownBefore = unknownKeys.seen();
        if (scanner.peek() != '{') {
            throw Utf8.otherEncoding(bytes, from, to)
                    .map(Rejection::ofRecord)
                    .orElse(scanner.malformed("a record must be an object, beginning with {"));
        }
        try {
            filled = root.readFields(scanner, batch);
        } catch (Rejection rejection) {
            throw Utf8.otherEncoding(bytes, from, to).map(Rejection::ofRecord).orElse(rejection);
        }
        scanner.expectEnd();
        return true;
    }

    @Override
    public final Map<String, Long> takeUnknownKeys() {
        return unknownKeys.take();
    }

    @Override
    public final List<String> keysIfNoneIsRead() {
        if (filled > 0 || !readsKeys) {
            return List.of();
        }
        Set<String> keys = new LinkedHashSet<>();
        try {
            reread();
            return root.members().listUnknown(scanner, keys) ? List.copyOf(keys) : List.of();
        } catch (Rejection tooLong) {
            return List.of();
        }
    }

    @Override
    public final List<NewField> newFields() {
        if (unknownKeys.seen() == unknownBefore) {
            return List.of();
        }
        List<NewField> fields = new ArrayList<>();
        try {
            reread();
            do {
                scanner.scanKey();
                String key = scanner.keyName();
                if (!scanner.acceptNull()) {
                    scanner.scanValue();
                    if (root.members().keys().fieldOf(key) == Keys.UNKNOWN) {
                        fields.add(new NewField(
                                key,
                                ByteBuffer.wrap(
                                        scanner.token(), scanner.tokenFrom(), scanner.tokenTo() - scanner.tokenFrom()),
                                declaredType(key)));
                    }
                }
            } while (scanner.hasMore('}'));
        } catch (Rejection tooDeep) {
            // A column's value may be nested more deeply than one that is skipped. The keys after it wait for another
            // record.
        }
        return fields;
    }

    /** Puts the scanner before the last record's first key. */
    private void reread() throws Rejection {
        if (datum == null) {
            scanner.restart();
        } else {
            byte[] json = DatumJson.of(datum, 0);
            scanner.start(json, 0, json.length);
        }
        scanner.accept('{');
    }

    /** The type that the last record's schema gives one of its top-level keys. Null if it has no schema. */
    protected @Nullable Type declaredType(String key) {
        return null;
    }

    @Override
    public int madeBytes() {
        return datum == null ? 0 : datum.madeBytes();
    }

    @Override
    public final int nestedValues() {
        return (datum == null ? scanner.nestedValues() : datum.nestedValues()).count();
    }
}
