package dev.weir.formats.avro;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.weir.formats.Rejection;
import dev.weir.formats.ValueDecoder;
import dev.weir.formats.bytes.ByteSink;
import dev.weir.model.WeirException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Turns one Avro datum into JSON, and gives each {@link Step} its input and output. Avro's own readers allocate whatever
 * length a damaged record states, so lengths are checked here against the bytes that are left.
 */
final class Transcoder {
    /** Reads one value of an Avro schema, and writes it as JSON. */
    interface Step {
        void run(Transcoder datum) throws IOException, Rejection;
    }

    /** Items that take no bytes, such as nulls, can make a short record stand for any amount. */
    private static final int MAX_JSON_BYTES = 4 * ValueDecoder.MAX_RECORD_BYTES;

    private static final int MAX_DEPTH = 200;
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final ByteSink text = new ByteSink();
    private final OutputStream sink = new OutputStream() {
        @Override
        public void write(int value) {
            text.writeByte(value);
        }

        @Override
        public void write(byte[] values, int offset, int length) {
            text.write(values, offset, offset + length);
        }
    };
    private BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);
    private @Nullable JsonGenerator out;
    private byte[] slice = new byte[256];

    /** The result is valid until the next call. */
    ByteSink toJson(Step step, byte[] bytes, int from, int to) throws Rejection {
        text.truncate(0);
        in = DecoderFactory.get().binaryDecoder(bytes, from, to - from, in);
        try (JsonGenerator generator = JSON.createGenerator(sink)) {
            out = generator;
            step.run(this);
            if (!in.isEnd()) {
                throw Rejection.ofRecord(
                        "bad Avro: bytes follow the last field, so another schema wrote it, or it has a registry's frame");
            }
        } catch (EOFException cutOff) {
            throw Rejection.ofRecord("bad Avro: the record ends too soon, after " + (to - from) + " bytes");
        } catch (IOException | AvroRuntimeException | UnsupportedOperationException malformed) {
            throw Rejection.ofRecord("bad Avro: " + WeirException.rootMessage(malformed));
        }
        return text;
    }

    BinaryDecoder in() {
        return in;
    }

    JsonGenerator out() {
        return requireNonNull(out);
    }

    /** Reads so many bytes into the start of {@link #slice}, and returns how many. */
    int take(long length) throws IOException {
        if (length < 0 || length > in.inputStream().available()) {
            throw new EOFException();
        }
        if (slice.length < length) {
            slice = new byte[(int) length];
        }
        in.readFixed(slice, 0, (int) length);
        return (int) length;
    }

    byte[] slice() {
        return slice;
    }

    /** Called before each value that may repeat or recur. */
    void checkSize() throws Rejection {
        if (text.size() > MAX_JSON_BYTES) {
            throw Rejection.ofRecord("the record is over " + (MAX_JSON_BYTES >> 20) + " MB when it is spelled out");
        }
        if (out().getOutputContext().getNestingDepth() > MAX_DEPTH) {
            throw Rejection.ofRecord("nested too deeply: over " + MAX_DEPTH + " levels");
        }
    }
}
