package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DirectFields;
import dev.weir.formats.datum.RecordLayout;
import dev.weir.formats.vector.StructVector;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the keys and values of an object, in any order and any case. */
record Members(Keys keys, Member[] members, @Nullable RestColumn rest) {
    private static final int LISTED_KEYS = 5;
    private static final int LISTED_CHARACTERS = 60;

    /** Reads from after the opening brace to after the closing one, and returns how many fields it filled. */
    int read(JsonScanner scanner, StructVector struct) throws Rejection {
        if (scanner.accept('}')) {
            return 0;
        }
        if (rest != null) {
            rest.begin(scanner);
        }
        int filled = 0;
        Keys.Key key = keys.start();
        byte[] bytes = scanner.bytes();
        int end = scanner.end();
        members:
        do {
            // Most members are spelled plainly. A run of those needs nothing of the scanner.
            int at = scanner.position();
            for (Keys.Key next; rest == null && (next = keys.knownAt(bytes, at, end, key)) != null; ) {
                Member.OfField field = next.onlyField();
                int after = field == null
                        ? ValueReader.NOT_PLAIN
                        : field.readPlain(bytes, ValueReader.afterSpace(bytes, at + next.length(), end), end, struct);
                if (after == ValueReader.NOT_PLAIN) {
                    break;
                }
                key = next;
                filled++;
                if (after >= end - 1 || bytes[after] != ',') {
                    scanner.moveTo(after);
                    continue members;
                }
                at = ValueReader.afterSpace(bytes, after + 1, end);
            }
            scanner.moveTo(at);
            key = keys.read(scanner, key);
            filled += readValue(scanner, key, struct);
        } while (scanner.hasMore('}'));
        return rest == null ? filled : filled + rest.finish(struct);
    }

    private int readValue(JsonScanner scanner, Keys.Key key, StructVector struct) throws Rejection {
        int filled = 0;
        if (key.field() == Keys.UNKNOWN) {
            keys.countUnknown(key);
            scanner.scanValue();
        } else {
            filled = members[key.field()].read(scanner, key, struct);
        }
        if (rest != null) {
            rest.afterMember(scanner);
        }
        return filled;
    }

    /** Reads a record or a map, and returns how many fields it filled. */
    int read(Datum datum, int node, StructVector struct) throws Rejection {
        if (rest != null) {
            rest.begin();
        }
        Keys.Key[] named = datum.kind(node) == Datum.Kind.RECORD ? keys.of(datum.names(node)) : null;
        int filled = 0;
        int end = datum.after(node);
        for (int next = node + 1, place = 0; next < end; next = datum.after(next), place++) {
            Keys.Key key = named == null ? keys.of(datum.keyText(next++)) : named[place];
            Member.OfField field = key.onlyField();
            if (field != null && field.readPlain(datum, next, struct)) {
                filled++;
            } else if (key.field() == Keys.UNKNOWN) {
                keys.countUnknown(key);
            } else {
                filled += members[key.field()].read(datum, next, key, struct);
            }
            if (rest != null) {
                rest.afterMember(datum, named == null ? datum.keyText(next - 1) : datum.names(node)[place], next);
            }
        }
        return rest == null ? filled : filled + rest.finish(struct);
    }

    /** For {@link DirectFields}. What {@code $rest} holds, and whether a column is named twice, as with dots it can be, need all of a record to be seen. */
    int[] directColumns(RecordLayout layout) {
        List<Integer> named = layout.fields().stream()
                .map(field -> keys.fieldOf(field.name()))
                .toList();
        int[] columns = new int[named.size()];
        for (int i = 0; i < columns.length; i++) {
            int member = named.get(i);
            RecordLayout.Wire wire = layout.fields().get(i).wire();
            boolean isAlone = rest == null
                    && member != Keys.UNKNOWN
                    && Collections.frequency(named, member) == 1
                    && !layout.fields().get(i).name().contains(".");
            columns[i] = isAlone
                            && wire != null
                            && members[member] instanceof Member.OfField field
                            && field.plainKind() == wire.kind()
                    ? field.index()
                    : DirectFields.NONE;
        }
        return columns;
    }

    /**
     * Rereads an object that filled no field, and adds its first few unknown keys to {@code names}.
     *
     * @return false if a null stands where a field's object would, since that says the field is NULL
     */
    boolean listUnknown(JsonScanner scanner, Set<String> names) throws Rejection {
        if (scanner.accept('}')) {
            return true;
        }
        do {
            scanner.scanKey();
            String name = scanner.keyName();
            int field = keys.fieldOf(name);
            if (field == Keys.UNKNOWN) {
                if (names.size() < LISTED_KEYS) {
                    names.add(keys.prefix() + name.substring(0, Math.min(name.length(), LISTED_CHARACTERS)));
                }
                scanner.scanValue();
            } else if (!(members[field] instanceof Member.OfObject inner
                    && scanner.accept('{')
                    && inner.members().listUnknown(scanner, names))) {
                return false;
            }
        } while (scanner.hasMore('}'));
        return true;
    }
}
