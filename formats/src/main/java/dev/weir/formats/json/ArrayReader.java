package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.vector.ListVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Type;

/** Reads an array. */
final class ArrayReader extends ValueReader {
    private final ValueReader element;
    private final int width;

    ArrayReader(Type.ArrayOf type, ValueReader element) {
        super(type);
        this.element = element;
        this.width = Vector.width(type.element());
    }

    @Override
    void readValue(JsonScanner scanner, Vector vector) throws Rejection {
        ListVector list = (ListVector) vector;
        open(scanner, '[');
        if (!scanner.accept(']')) {
            do {
                scanner.nestedValues().add(width);
                int at = scanner.position();
                int after = at < scanner.end()
                        ? element.readPlain(scanner.bytes(), at, scanner.end(), list.elements())
                        : NOT_PLAIN;
                if (after == NOT_PLAIN) {
                    element.read(scanner, list.elements());
                } else {
                    scanner.moveTo(after);
                }
            } while (scanner.hasMore(']'));
        }
        list.endRow();
    }

    @Override
    void readValue(Datum datum, int node, Vector vector) throws Rejection {
        if (datum.kind(node) != Datum.Kind.ARRAY) {
            throw mismatch(datum, node);
        }
        ListVector list = (ListVector) vector;
        for (int next = node + 1; next < datum.after(node); next = datum.after(next)) {
            datum.nestedValues().add(width);
            element.read(datum, next, list.elements());
        }
        list.endRow();
    }
}
