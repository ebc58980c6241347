package dev.weir.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.Rejection;
import dev.weir.formats.datum.BinaryInput;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.Datum.Kind;
import dev.weir.formats.datum.RecordLayout;
import dev.weir.formats.datum.Step;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TimeSpelling;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the schema that wrote a record into a tree of {@link Step}s. Avro's own readers make an object of each value, and
 * allocate whatever length a damaged record states.
 */
final class StepCompiler {
    private static final int NANOS_PER_SECOND = 1_000_000_000;

    /** The records of the reader's schema by their full names. They give defaults for the fields that the writer lacks. */
    private final Map<String, Schema> readerRecords = new HashMap<>();

    private final IdentityHashMap<Schema, Step> compiled = new IdentityHashMap<>();

    private StepCompiler() {}

    /** @param fields is given a record's top-level fields, and then those that only the reader has */
    static Step of(Schema writer, @Nullable Schema reader, List<RecordLayout.Field> fields) {
        StepCompiler compiler = new StepCompiler();
        Schema renamed = reader == null ? writer : Schema.applyAliases(writer, reader);
        if (reader != null) {
            compiler.collectRecords(reader);
            compiler.readerRecords.put(renamed.getFullName(), reader);
        }
        Step whole = compiler.compile(renamed);
        if (renamed.getType() == Schema.Type.RECORD) {
            renamed.getFields().forEach(field -> fields.add(compiler.layOut(field)));
            for (Schema.Field lacking : compiler.lacking(renamed)) {
                Step value = defaultOf(lacking);
                fields.add(new RecordLayout.Field(lacking.name(), 0, 0, null, value, value));
            }
        }
        return whole;
    }

    private RecordLayout.Field layOut(Schema.Field field) {
        Schema usual = AvroTypes.withoutNull(field.schema());
        boolean isChoice = field.schema().isUnion() && !usual.isUnion();
        RecordLayout.Wire wire = usual.getProp("logicalType") != null
                ? null
                : switch (usual.getType()) {
                    case STRING -> RecordLayout.Wire.ZIGZAG_TEXT;
                    case LONG -> RecordLayout.Wire.ZIGZAG;
                    case DOUBLE -> RecordLayout.Wire.DOUBLE;
                    default -> null;
                };
        // A union of one type, with or without null, names its choice in one byte of zigzag.
        return new RecordLayout.Field(
                field.name(),
                isChoice ? field.schema().getTypes().indexOf(usual) * 2L : 0,
                isChoice ? 1 : 0,
                wire,
                compile(usual),
                compile(field.schema()));
    }

    /** The fields that only the reader's schema has, and gives a default. */
    private List<Schema.Field> lacking(Schema record) {
        return readerRecords.getOrDefault(record.getFullName(), record).getFields().stream()
                .filter(field -> field.hasDefaultValue() && record.getField(field.name()) == null)
                .toList();
    }

    private void collectRecords(Schema schema) {
        switch (schema.getType()) {
            case RECORD -> {
                if (readerRecords.putIfAbsent(schema.getFullName(), schema) == null) {
                    schema.getFields().forEach(field -> collectRecords(field.schema()));
                }
            }
            case UNION -> schema.getTypes().forEach(this::collectRecords);
            case ARRAY -> collectRecords(schema.getElementType());
            case MAP -> collectRecords(schema.getValueType());
            default -> {}
        }
    }

    private Step compile(Schema schema) {
        return logicalType(schema).orElseGet(() -> switch (schema.getType()) {
            case NULL -> (in, datum) -> datum.addNull();
            case BOOLEAN -> (in, datum) -> datum.add(Kind.BOOLEAN, in.fixed(1) == 1 ? 1 : 0);
            case INT -> (in, datum) -> datum.add(Kind.LONG, readInt(in));
            case LONG -> (in, datum) -> datum.add(Kind.LONG, readLong(in));
            case FLOAT -> (in, datum) -> datum.add(Kind.FLOAT, in.fixed(Float.BYTES));
            case DOUBLE -> (in, datum) -> datum.add(Kind.DOUBLE, in.fixed(Double.BYTES));
            case STRING -> StepCompiler::readText;
            case BYTES, FIXED -> (in, datum) -> datum.add(Kind.BYTES, in.bytes(), skipBytes(schema, in), in.position());
            case ENUM ->
                choice(schema.getEnumSymbols().stream()
                        .map(symbol -> symbol.getBytes(UTF_8))
                        .<Step>map(symbol -> (in, datum) -> datum.addWord(symbol)));
            case UNION -> union(schema);
            case ARRAY -> blocks(Kind.ARRAY, compile(schema.getElementType()));
            case MAP -> map(compile(schema.getValueType()));
            case RECORD -> record(schema);
        });
    }

    private static int readInt(BinaryInput in) throws Rejection {
        int zigzag = (int) in.varint(5);
        return zigzag >>> 1 ^ -(zigzag & 1);
    }

    private static long readLong(BinaryInput in) throws Rejection {
        long zigzag = in.varint(10);
        return zigzag >>> 1 ^ -(zigzag & 1);
    }

    private static void readText(BinaryInput in, Datum datum) throws Rejection {
        in.addText(in.skip(readLong(in)), in.position(), datum);
    }

    /** Passes a {@code bytes} or a {@code fixed}, and returns where its content begins. */
    private static int skipBytes(Schema schema, BinaryInput in) throws Rejection {
        return in.skip(schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : readLong(in));
    }

    private static Step choice(Stream<Step> choices) {
        Step[] steps = choices.toArray(Step[]::new);
        return (in, datum) -> {
            int index = readInt(in);
            if (index < 0 || index >= steps.length) {
                throw in.malformed("a union or an enum has no choice " + index);
            }
            steps[index].run(in, datum);
        };
    }

    /** The commonest values, which may be null, are read with no call to a step of their own. */
    private Step union(Schema schema) {
        Schema only = AvroTypes.withoutNull(schema);
        Step any = choice(schema.getTypes().stream().map(this::compile));
        int present = schema.getTypes().indexOf(only) * 2; // as one byte in zigzag
        if (only.getProp("logicalType") != null) {
            return any;
        }
        return switch (only.getType()) {
            case STRING ->
                (in, datum) -> {
                    if (in.accept(present)) {
                        readText(in, datum);
                    } else {
                        any.run(in, datum);
                    }
                };
            case LONG ->
                (in, datum) -> {
                    if (in.accept(present)) {
                        datum.add(Kind.LONG, readLong(in));
                    } else {
                        any.run(in, datum);
                    }
                };
            default -> any;
        };
    }

    private static Step map(Step value) {
        return blocks(Kind.MAP, (in, datum) -> {
            readText(in, datum);
            value.run(in, datum);
        });
    }

    /** Arrays and maps come in blocks, each behind its count. After a negative count stands the block's length. */
    private static Step blocks(Kind kind, Step item) {
        return (in, datum) -> {
            int node = datum.open(kind);
            for (long count = readLong(in); count != 0; count = readLong(in)) {
                if (count < 0) {
                    readLong(in);
                }
                for (long left = Math.abs(count); left != 0; left--) {
                    item.run(in, datum);
                }
            }
            datum.close(node);
        };
    }

    private Step record(Schema schema) {
        Step known = compiled.get(schema);
        if (known != null) {
            return known;
        }
        List<Schema.Field> written = schema.getFields();
        List<Schema.Field> lacking = lacking(schema);
        String[] names = Stream.concat(written.stream(), lacking.stream())
                .map(Schema.Field::name)
                .toArray(String[]::new);
        Step[] values = new Step[names.length];
        Step step = (in, datum) -> {
            int node = datum.openRecord(names);
            for (Step value : values) {
                value.run(in, datum);
            }
            datum.close(node);
        };
        compiled.put(schema, step); // before its fields, which may be of this very record
        Arrays.setAll(
                values,
                i -> i < written.size()
                        ? compile(written.get(i).schema())
                        : defaultOf(lacking.get(i - written.size())));
        return step;
    }

    /** A field's default is encoded as Avro and read from there, so that its logical type applies. */
    private static Step defaultOf(Schema.Field field) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            new GenericDatumWriter<>(field.schema())
                    .write(
                            GenericData.get().getDefaultValue(field),
                            EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException failure) {
            throw WeirException.usage("The default of " + field.name() + " in input.schema cannot be used: "
                    + failure.getMessage() + ".");
        }
        byte[] encoded = out.toByteArray();
        BinaryInput own = new BinaryInput("Avro");
        Step step = new StepCompiler().compile(field.schema());
        return (in, datum) -> {
            own.start(encoded, 0, encoded.length);
            step.run(own, datum);
        };
    }

    /** The step for a decimal, date or timestamp. Empty for a schema with no such logical type. */
    private static Optional<Step> logicalType(Schema schema) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return Optional.of((in, datum) ->
                    datum.addDecimal(in.bytes(), skipBytes(schema, in), in.position(), decimal.getScale()));
        }
        String name = schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG
                ? String.valueOf(schema.getProp("logicalType"))
                : "";
        if (name.equals("date")) {
            return Optional.of((in, datum) -> datum.add(Kind.DATE, readInt(in)));
        }
        if (!name.matches("(local-)?timestamp-(millis|micros|nanos)")) {
            return Optional.empty();
        }
        long perSecond = TimeSpelling.Count.valueOf(name.replaceFirst(".*-", "").toUpperCase(Locale.ROOT))
                .perSecond();
        long nanos = NANOS_PER_SECOND / perSecond;
        Kind kind = name.startsWith("local") ? Kind.WALL_CLOCK : Kind.INSTANT;
        return Optional.of((in, datum) -> {
            long count = readLong(in);
            long second = Math.floorDiv(count, perSecond);
            datum.add(kind, second, (int) ((count - second * perSecond) * nanos));
        });
    }
}
