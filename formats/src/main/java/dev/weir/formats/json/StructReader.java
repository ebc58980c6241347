package dev.weir.formats.json;

import dev.weir.formats.Rejection;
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

    Members members() {
        return members;
    }

    /** Appends a row, and returns how many of its fields the object has a key for. */
    int readFields(JsonScanner scanner, StructVector struct) throws Rejection {
        open(scanner, '{');
        int filled = members.read(scanner, struct);
        if (filled < width) {
            struct.fillWithNulls();
        }
        struct.endRow();
        return filled;
    }
}
