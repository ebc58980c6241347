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
        this.bare = scalars.bare(type);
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
