package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The two parts of a record that has the keys {@code schema} and {@code payload} and no other, each as JSON text. */
public record Envelope(ByteBuffer schema, ByteBuffer payload) {
    /** Finds envelopes. It looks no further than the first key of most other records. An instance serves one thread. */
    public static final class Finder {
        private static final Literal SCHEMA = Literal.of("\"schema\"");
        private static final Literal PAYLOAD = Literal.of("\"payload\"");

        private final JsonScanner scanner = new JsonScanner();

        /** Null for any other record, a malformed one too. */
        public @Nullable Envelope find(byte[] bytes, int from, int to) {
            scanner.start(bytes, from, to);
            if (!scanner.accept('{')) {
                return null;
            }
            try {
                ByteBuffer schema = valueOf(SCHEMA);
                ByteBuffer payload = schema == null || scanner.accept(',') ? valueOf(PAYLOAD) : null;
                if (schema == null && payload != null && scanner.accept(',')) {
                    schema = valueOf(SCHEMA);
                }
                if (schema == null || payload == null || !scanner.accept('}')) {
                    return null;
                }
                scanner.expectEnd();
                return new Envelope(schema, payload);
            } catch (Rejection malformed) {
                return null;
            }
        }

        /** Takes the next key and its value, if it is this key. */
        private @Nullable ByteBuffer valueOf(Literal key) throws Rejection {
            if (scanner.peek() != '"' || !scanner.accept(key)) {
                return null;
            }
            if (!scanner.accept(':')) {
                throw scanner.malformed("expected a colon");
            }
            scanner.scanValue();
            return ByteBuffer.wrap(scanner.token(), scanner.tokenFrom(), scanner.tokenTo() - scanner.tokenFrom());
        }
    }
}
