package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DatumJson;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;

/** Reads the values of one type, from JSON or from a {@link Datum}. Each call appends exactly one row to the vector, or throws. */
abstract class ValueReader {
    static final int NOT_PLAIN = -1;

    private final String mismatch;

    ValueReader(Type type) {
        this.mismatch = "is not " + Scalars.withArticle(type);
    }

    final void read(JsonScanner scanner, Vector vector) throws Rejection {
        if (scanner.acceptNull()) {
            vector.appendNull();
        } else {
            readValue(scanner, vector);
        }
    }

    final void read(Datum datum, int node, Vector vector) throws Rejection {
        if (datum.kind(node) == Datum.Kind.NULL) {
            vector.appendNull();
        } else {
            readValue(datum, node, vector);
        }
    }

    /**
     * The quick way, for a value that is spelled as most are: a string of ASCII with no escape, or a number with no exponent.
     *
     * @param at before {@code end}
     * @return the position after the value; or {@link #NOT_PLAIN}, and nothing is appended
     */
    int readPlain(byte[] bytes, int at, int end, Vector vector) throws Rejection {
        return NOT_PLAIN;
    }

    /** Passes the one space that many producers put after a comma or a colon. The place stays before {@code end}. */
    static int afterSpace(byte[] bytes, int at, int end) {
        return bytes[at] == ' ' && at + 1 < end ? at + 1 : at;
    }

    /** The position of the closing quote, if a plain string begins here. */
    static int plainStringEnd(byte[] bytes, int at, int end) {
        int close = bytes[at] == '"' ? Unescaper.plainEnd(bytes, at + 1, end) : end;
        return close < end && bytes[close] == '"' ? close : NOT_PLAIN;
    }

    /** Reads a value that is not null. */
    abstract void readValue(JsonScanner scanner, Vector vector) throws Rejection;

    /** Reads a value that is not null. */
    abstract void readValue(Datum datum, int node, Vector vector) throws Rejection;

    final Rejection mismatch(Datum datum, int node) throws Rejection {
        byte[] json = DatumJson.of(datum, node);
        return Rejection.ofValue(mismatch, json, 0, json.length);
    }

    /** Whether it would be an object in JSON. */
    static boolean isObject(Datum datum, int node) {
        return datum.kind(node) == Datum.Kind.RECORD || datum.kind(node) == Datum.Kind.MAP;
    }

    /** Takes the bracket that opens a value of this type, or rejects whatever stands there instead. */
    final void open(JsonScanner scanner, char bracket) throws Rejection {
        if (!scanner.accept(bracket)) {
            scanner.scanValue();
            throw Rejection.ofValue(mismatch, scanner.token(), scanner.tokenFrom(), scanner.tokenTo());
        }
    }
}
