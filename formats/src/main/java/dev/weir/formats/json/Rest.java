package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.StructVector;

/**
 * Gathers, as they are spelled, a record's keys that no column has. A key with such a one inside it is kept whole, but
 * for the values that are not to be stored.
 */
final class Rest {
    private final int index;
    private final UnknownKeys unknownKeys;
    private final Unstored unstored;
    private final ByteSink json = new ByteSink();
    private int memberFrom;
    private long unknownBefore;

    Rest(int index, UnknownKeys unknownKeys, Unstored unstored) {
        this.unstored = unstored;
        this.index = index;
        this.unknownKeys = unknownKeys;
    }

    void begin(JsonScanner scanner) {
        json.truncate(0);
        memberFrom = scanner.position();
        unknownBefore = unknownKeys.seen();
    }

    void afterMember(JsonScanner scanner) throws Rejection {
        if (unknownKeys.seen() > unknownBefore) {
            char before = json.size() == 0 ? '{' : ',';
            if (unstored.isEmpty()) {
                json.writeByte(before);
                scanner.copy(memberFrom, json);
            } else {
                scanner.rewindTo(memberFrom);
                unstored.copyMember(scanner, "", before, json);
            }
        }
        unknownBefore = unknownKeys.seen();
        scanner.peek();
        memberFrom = scanner.position() + 1;
    }

    /** Returns how many fields it filled: none where there were no such keys. */
    int finish(StructVector struct) {
        if (json.size() == 0) {
            return 0;
        }
        json.writeByte('}');
        ((BytesVector) struct.field(index)).append(json.bytes(), 0, json.size());
        return 1;
    }
}
