package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.scalar.ScalarParser;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;

/** Reads a number, boolean, time or binary value, in quotes or not. */
final class ScalarReader extends ValueReader {
    private final ScalarParser bare;
    private final ScalarParser quoted;

    ScalarReader(Type type, Scalars scalars) {
        super(type);
        this.quoted = scalars.quoted(type);
        // The number 1234 and the word true would pass for Base64.
        this.bare = type != Type.Simple.BINARY
                ? scalars.bare(type)
                : (text, from, to, vector) -> {
                    throw Rejection.ofValue("is binary, and the value is not a string of Base64", text, from, to);
                };
    }

    @Override
    void readValue(JsonScanner scanner, Vector vector) throws Rejection {
        if (scanner.peek() == '"') {
            scanner.scanText();
            quoted.parse(scanner.token(), scanner.tokenFrom(), scanner.tokenTo(), vector);
        } else {
            scanner.scanValue();
            bare.parse(scanner.token(), scanner.tokenFrom(), scanner.tokenTo(), vector);
        }
    }
}
