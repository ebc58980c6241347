package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;
import java.util.List;

/** Reads an object into a struct, or a record into a batch. A field that has no key is NULL. */
final class StructReader extends ValueReader {
    private final Members members;
    private final int width;

    StructReader(Members members, int width) {
        super(new Type.Struct(List.of()));
        this.members = members;
        this.width = width;
    }

    @Override
    void readValue(JsonScanner scanner, Vector vector) throws Rejection {
        readFields(scanner, (StructVector) vector);
    }

    @Override
    void readValue(Datum datum, int node, Vector vector) throws Rejection {
        if (!isObject(datum, node)) {
            throw mismatch(datum, node);
        }
        readFields(datum, node, 0, (StructVector) vector);
    }

    Members members() {
        return members;
    }

    /** Appends a row, and returns how many of its fields the object has a key for. */
    int readFields(JsonScanner scanner, StructVector struct) throws Rejection {
        open(scanner, '{');
        return endRow(members.read(scanner, struct), struct);
    }

    int readFields(Datum datum, int node, int filledBefore, StructVector struct) throws Rejection {
        return endRow(filledBefore + members.read(datum, node, struct), struct);
    }

    private int endRow(int filled, StructVector struct) {
        if (filled < width) {
            struct.fillWithNulls();
        }
        struct.endRow();
        return filled;
    }
}
