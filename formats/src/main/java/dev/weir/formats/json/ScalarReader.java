package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Digits;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DatumValues;
import dev.weir.formats.scalar.ScalarAppender;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;

/** Reads a number, boolean, time or binary value, in quotes or not. */
final class ScalarReader extends ValueReader {

    private final ScalarAppender typed;
    private final boolean isBoolean;

    ScalarReader(Type type, Scalars scalars) {
        super(type);

        this.typed = new ScalarAppender(type, scalars);
        this.isBoolean = type == Type.Simple.BOOLEAN;
    }

    @Override
    void readValue(JsonScanner scanner, Vector vector) throws Rejection {
        if (scanner.peek() == '"') {
            scanner.scanText();
            typed.appendText(scanner.token(), scanner.tokenFrom(), scanner.tokenTo(), vector);
        } else {
            scanner.scanValue();
            typed.appendJson(scanner.token(), scanner.tokenFrom(), scanner.tokenTo(), vector);
        }
    }

    @Override
    int readPlain(byte[] bytes, int at, int end, Vector vector) throws Rejection {
        if (bytes[at] != '"') {
            return isBoolean ? readTruth(bytes, at, end, (LongVector) vector) : readNumber(bytes, at, end, vector);
        }
        int close = plainStringEnd(bytes, at, end);
        if (close == NOT_PLAIN) {
            return NOT_PLAIN;
        }
        typed.appendText(bytes, at + 1, close, vector);
        return close + 1;
    }

    private static int readTruth(byte[] bytes, int at, int end, LongVector vector) {
        boolean isTrue = bytes[at] == 't';
        Literal word = isTrue ? JsonScanner.TRUE : JsonScanner.FALSE;
        if (end - at < word.length() || !word.isAt(bytes, at)) {
            return NOT_PLAIN;
        }
        vector.append(isTrue ? 1 : 0);
        return at + word.length();
    }

    private int readNumber(byte[] bytes, int at, int end, Vector vector) throws Rejection {
        int first = bytes[at] == '-' ? at + 1 : at;
        int point = Digits.end(bytes, first, end);
        if (point == first || point == end || (point - first > 1 && bytes[first] == '0')) {
            return NOT_PLAIN;
        }
        int stop = bytes[point] == '.' ? Digits.end(bytes, point + 1, end) : point;
        if (stop == point + 1 || stop == end || (bytes[stop] | 0x20) == 'e') {
            return NOT_PLAIN;
        }
        typed.appendNumber(bytes, at, point, stop, vector);
        return stop;
    }

    @Override
    void readValue(Datum datum, int node, Vector vector) throws Rejection {
        DatumValues.append(datum, node, typed, vector);
    }
}
