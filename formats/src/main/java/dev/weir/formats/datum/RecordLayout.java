package dev.weir.formats.datum;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schema's top-level fields, in the order in which its writers put them.
 *
 * @param in what its steps must be given
 */
public record RecordLayout(BinaryInput in, List<Field> fields) {
    /** The encodings that can go into a column with no step. */
    public enum Wire {
        /** UTF-8 behind its length as a varint. */
        TEXT(Datum.Kind.TEXT),
        ZIGZAG_TEXT(Datum.Kind.TEXT),
        VARINT(Datum.Kind.LONG),
        ZIGZAG(Datum.Kind.LONG),
        DOUBLE(Datum.Kind.DOUBLE);

        private final Datum.Kind kind;

        Wire(Datum.Kind kind) {
            this.kind = kind;
        }

        public Datum.Kind kind() {
            return kind;
        }
    }

    /**
     * @param lead the bytes before its usual value, the first lowest: a tag, or a union's choice. There may be none.
     * @param wire null for any other encoding of that value
     * @param usual reads the value after the lead
     * @param otherwise reads the field where something else stands in place of the lead
     */
    public record Field(String name, long lead, int leadBytes, @Nullable Wire wire, Step usual, Step otherwise) {}
}
