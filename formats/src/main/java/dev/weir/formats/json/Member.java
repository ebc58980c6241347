package dev.weir.formats.json;

import dev.weir.formats.Rejection;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.DatumJson;
import dev.weir.formats.datum.DatumValues;
import dev.weir.formats.scalar.StoredNulls;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.pipeline.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the value of one key of an object into the fields that come from it. */
sealed interface Member {
    /** Takes the value, and returns how many fields of the row it filled. */
    int read(JsonScanner scanner, Keys.Key key, StructVector struct) throws Rejection;

    int read(Datum datum, int node, Keys.Key key, StructVector struct) throws Rejection;

    /**
     * The value goes into one field.
     *
     * @param plainKind that of a datum's values which the field takes as they are, if there is one
     */
    record OfField(int index, String name, ValueReader reader, Datum.@Nullable Kind plainKind) implements Member {
        OfField(int index, Field field, ValueReader reader) {
            this(index, field.name(), reader, DatumValues.plainKind(field.type()));
        }

        @Override
        public int read(JsonScanner scanner, Keys.Key key, StructVector struct) throws Rejection {
            try {
                reader.read(scanner, unfilled(key, struct));
                return 1;
            } catch (Rejection rejection) {
                throw rejection.in(name);
            }
        }

        @Override
        public int read(Datum datum, int node, Keys.Key key, StructVector struct) throws Rejection {
            try {
                reader.read(datum, node, unfilled(key, struct));
                return 1;
            } catch (Rejection rejection) {
                throw rejection.in(name);
            }
        }

        /** The quick way, which needs no reader. If it gives false, nothing is appended. */
        boolean readPlain(Datum datum, int node, StructVector struct) {
            Vector vector = struct.field(index);
            if (datum.kind(node) != plainKind || vector.size() > struct.size()) {
                return false;
            }
            datum.copy(node, vector);
            return true;
        }

        private Vector unfilled(Keys.Key key, StructVector struct) throws Rejection {
            Vector vector = struct.field(index);
            if (vector.size() > struct.size()) {
                throw Rejection.ofValue("is given twice, as keys match in any case", key.toString());
            }
            return vector;
        }

        /** As {@link ValueReader#readPlain}. A key that is given twice is left to {@link #read}. */
        int readPlain(byte[] bytes, int at, int end, StructVector struct) throws Rejection {
            Vector vector = struct.field(index);
            try {
                return vector.size() > struct.size() ? ValueReader.NOT_PLAIN : reader.readPlain(bytes, at, end, vector);
            } catch (Rejection rejection) {
                throw rejection.in(name);
            }
        }
    }

    /** The value is an object whose keys fill fields of the same row. */
    record OfObject(List<Field> fields, Members members, StoredNulls nulls) implements Member {
        @Override
        public int read(JsonScanner scanner, Keys.Key key, StructVector struct) throws Rejection {
            if (scanner.accept('{')) {
                return members.read(scanner, struct);
            }
            if (scanner.acceptNull()) {
                return 0;
            }
            scanner.scanValue();
            return notAnObject(scanner.token(), scanner.tokenFrom(), scanner.tokenTo());
        }

        @Override
        public int read(Datum datum, int node, Keys.Key key, StructVector struct) throws Rejection {
            if (ValueReader.isObject(datum, node)) {
                return members.read(datum, node, struct);
            }
            if (datum.kind(node) == Datum.Kind.NULL) {
                return 0;
            }
            byte[] json = DatumJson.of(datum, node);
            return notAnObject(json, 0, json.length);
        }

        private int notAnObject(byte[] json, int from, int to) throws Rejection {
            for (Field field : fields) {
                nulls.excuse(
                        field,
                        Rejection.ofValue("lies in a value that is not an object", json, from, to)
                                .in(field.name()));
            }
            return 0;
        }
    }

    /** Several columns read the same key, so its value is read once for each. */
    record OfSeveral(List<Member> readers) implements Member {
        @Override
        public int read(JsonScanner scanner, Keys.Key key, StructVector struct) throws Rejection {
            int start = scanner.position();
            int filled = 0;
            for (Member reader : readers) {
                scanner.moveTo(start);
                filled += reader.read(scanner, key, struct);
            }
            return filled;
        }

        @Override
        public int read(Datum datum, int node, Keys.Key key, StructVector struct) throws Rejection {
            int filled = 0;
            for (Member reader : readers) {
                filled += reader.read(datum, node, key, struct);
            }
            return filled;
        }
    }
}
