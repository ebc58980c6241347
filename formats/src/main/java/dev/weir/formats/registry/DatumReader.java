package dev.weir.formats.registry;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.Rejection;
import dev.weir.formats.avro.AvroSchema;
import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.datum.BinaryInput;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DatumSchema;
import dev.weir.formats.protobuf.ProtobufSchema;
import dev.weir.model.pipeline.Input;
import dev.weir.model.pipeline.RegistrySettings;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads the values or the keys of Avro or Protobuf records, each by the schema that wrote it. An instance serves one thread. */
public final class DatumReader {
    public enum Part {
        KEY("__key_schema_id", "-key"),
        VALUE("__value_schema_id", "-value");

        private final String header;
        private final String subjectSuffix;

        Part(String header, String subjectSuffix) {
            this.header = header;
            this.subjectSuffix = subjectSuffix;
        }

        public boolean isInHeader(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
            return inHeader(record) != null;
        }

        /** The frame that a record has in a header; null if it has none there. */
        byte @Nullable [] inHeader(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
            Header last = record.headers().lastHeader(header);
            return last == null ? null : last.value();
        }

        /** The frame of this part, which must not be null: from a header, or else from its first bytes. */
        public Optional<Frame> frame(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
            byte[] given = inHeader(record);
            ByteBuffer bytes = given == null ? of(record) : ByteBuffer.wrap(given);
            return Frame.of(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.arrayOffset() + bytes.limit());
        }

        private ByteBuffer of(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
            return this == KEY ? record.key() : record.value();
        }
    }

    private final Datum datum = new Datum();
    private final Part part;
    private final @Nullable RegisteredSchemas registered;
    private final BinaryInput frame = new BinaryInput("frame");
    private final String format;
    private @Nullable DatumSchema schema;

    /** What gave {@link #schema}. The next record mostly has the same. */
    private byte[] lastFrame = new byte[0];

    private @Nullable String lastTopic;

    /** @param input Avro or Protobuf */
    public DatumReader(Input input, Part part) {
        this.part = part;
        this.format = input instanceof Input.Avro ? "Avro" : "Protobuf";
        this.registered = input.registry() == null ? null : new RegisteredSchemas(input);
        if (registered == null) {
            schema = input instanceof Input.Avro avro
                    ? new AvroSchema(requireNonNull(avro.schema()), null)
                    : new ProtobufSchema(requireNonNull(((Input.Protobuf) input).message()));
        }
    }

    /** Avro or Protobuf from a registry, as the schema of a record's value is. */
    public static Input inputOf(ConsumerRecord<ByteBuffer, ByteBuffer> record, RegistrySettings registry)
            throws Rejection {
        Frame frame = Part.VALUE
                .frame(record)
                .orElseThrow(() -> Rejection.ofRecord("the record's header does not hold a schema's id"));
        String type = new SchemaRegistry(registry)
                .schema(frame, record.topic() + Part.VALUE.subjectSuffix)
                .type();
        return switch (type) {
            case "AVRO" -> new Input.Avro(null, registry);
            case "PROTOBUF" -> new Input.Protobuf(null, registry);
            default ->
                throw Rejection.ofRecord(
                        "the record is no JSON object, and its schema is neither Avro nor Protobuf: id " + frame.id()
                                + " is " + type);
        };
    }

    /** The result is good until the next call. */
    public Datum read(ConsumerRecord<ByteBuffer, ByteBuffer> record) throws Rejection {
        ByteBuffer content = part.of(record);
        int from = chooseSchema(record);
        datum.clear();
        schema().read(content.array(), from, content.arrayOffset() + content.limit(), datum);
        return datum;
    }

    /** Finds a record's {@link #schema}, and returns where in its array the values begin. */
    public int chooseSchema(ConsumerRecord<ByteBuffer, ByteBuffer> record) throws Rejection {
        ByteBuffer content = part.of(record);
        int from = content.arrayOffset() + content.position();
        if (registered == null) {
            return from;
        }
        byte[] header = part.inHeader(record);
        if (header == null) {
            return from + choose(record, registered, content.array(), from, from + content.remaining());
        }
        choose(record, registered, header, 0, header.length);
        return from;
    }

    /** What {@link #read} fills. */
    public Datum datum() {
        return datum;
    }

    /** That of the last record. */
    public DatumSchema schema() {
        return requireNonNull(schema);
    }

    /** Finds the schema that a frame names, and returns the frame's length. */
    private int choose(
            ConsumerRecord<ByteBuffer, ByteBuffer> record, RegisteredSchemas schemas, byte[] bytes, int from, int to)
            throws Rejection {
        if (!record.topic().equals(lastTopic)
                || to - from < lastFrame.length
                || !Bytes.equal(bytes, from, lastFrame, 0, lastFrame.length)) {
            Frame id = Frame.of(bytes, from, to)
                    .orElseThrow(() -> Rejection.ofRecord(
                            "bad " + format + ": the record does not begin with a zero byte and a schema's id"));
            frame.start(bytes, from + id.length(), to);
            schema = schemas.get(id, record.topic() + part.subjectSuffix).choose(frame);
            lastFrame = Arrays.copyOfRange(bytes, from, frame.position());
            lastTopic = record.topic();
        }
        return lastFrame.length;
    }
}
