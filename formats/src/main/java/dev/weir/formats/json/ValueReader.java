package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;

/** Reads the JSON values of one type. Each call appends exactly one row to the vector, or throws. */
abstract class ValueReader {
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

    /** Reads a value that is not null. */
    abstract void readValue(JsonScanner scanner, Vector vector) throws Rejection;

    /** Takes the bracket that opens a value of this type, or rejects whatever stands there instead. */
    final void open(JsonScanner scanner, char bracket) throws Rejection {
        if (!scanner.accept(bracket)) {
            scanner.scanValue();
            throw Rejection.ofValue(mismatch, scanner.token(), scanner.tokenFrom(), scanner.tokenTo());
        }
    }
}
