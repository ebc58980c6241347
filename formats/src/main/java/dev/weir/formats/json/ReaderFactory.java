package dev.weir.formats.json;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.scalar.StoredNulls;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Origin;
import dev.weir.model.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the tree of {@link ValueReader}s for a table. A prefix is an object's path, for naming its unknown keys. */
record ReaderFactory(Scalars scalars, UnknownKeys unknownKeys, StoredNulls nulls) {
    /** A field of the batch, and the path of keys from the current object to its value. */
    private record FieldPath(int index, Field field, List<String> keys) {
        FieldPath inside() {
            return new FieldPath(index, field, keys.subList(1, keys.size()));
        }

        /** The same field under one key with dots, as loggers write {@code "log.level"} for {@code log} and {@code level}. */
        FieldPath dotted() {
            return new FieldPath(index, field, List.of(String.join(".", keys)));
        }
    }

    StructReader record(List<Field> fields) {
        int rest = fields.stream().map(Field::origin).toList().indexOf(Origin.Part.REST);
        return struct(fields, "", rest < 0 ? null : new RestColumn(rest, unknownKeys, new UnstoredFilter(fields)));
    }

    ValueReader value(Type type, String prefix) {
        if (type instanceof Type.Struct struct) {
            return struct(
                    struct.fields().stream()
                            .map(column -> new Field(column, Field.of(column).origin(), scalars.spelling(), true))
                            .toList(),
                    prefix,
                    null);
        }
        if (type instanceof Type.ArrayOf array) {
            return new ArrayReader(array, value(array.element(), prefix));
        }
        if (type instanceof Type.MapOf map) {
            return new MapReader(map, scalars.quoted(map.key()), value(map.value(), prefix));
        }
        return Scalars.isText(type) ? new TextReader(type, scalars) : new ScalarReader(type, scalars);
    }

    private StructReader struct(List<Field> fields, String prefix, @Nullable RestColumn rest) {
        List<FieldPath> paths = new ArrayList<>();
        for (int index = 0; index < fields.size(); index++) {
            if (fields.get(index).origin() instanceof Origin.Keys path) {
                paths.add(new FieldPath(index, fields.get(index), path.keys()));
            }
        }
        return new StructReader(members(paths, prefix, rest), fields.size());
    }

    private Members members(List<FieldPath> paths, String prefix, @Nullable RestColumn rest) {
        Set<String> named = paths.stream().map(one -> one.keys().get(0)).collect(toSet());
        Stream<FieldPath> dotted = paths.stream()
                .map(FieldPath::dotted)
                .filter(one -> !named.contains(one.keys().get(0)));
        Map<String, List<FieldPath>> byKey = Stream.concat(paths.stream(), dotted)
                .collect(
                        groupingBy(one -> one.keys().get(0), LinkedHashMap::new, mapping(FieldPath::inside, toList())));
        Member[] members = byKey.entrySet().stream()
                .map(key -> member(key.getValue(), prefix + key.getKey() + "."))
                .toArray(Member[]::new);
        return new Members(new Keys(List.copyOf(byKey.keySet()), members, prefix, unknownKeys), members, rest);
    }

    private Member member(List<FieldPath> paths, String prefix) {
        List<Member> readers = new ArrayList<>();
        List<FieldPath> deeper = new ArrayList<>();
        for (FieldPath one : paths) {
            if (one.keys().isEmpty()) {
                Field field = one.field();
                ValueReader reader = new ReaderFactory(scalars.spelled(field.spelling()), unknownKeys, nulls)
                        .value(field.type(), prefix);
                readers.add(new Member.OfField(
                        one.index(), field, field.storesNull() ? new NullOnError(field, reader, nulls) : reader));
            } else {
                deeper.add(one);
            }
        }
        if (!deeper.isEmpty()) {
            readers.add(new Member.OfObject(
                    deeper.stream().map(FieldPath::field).toList(), members(deeper, prefix, null), nulls));
        }
        return readers.size() == 1 ? readers.get(0) : new Member.OfSeveral(readers);
    }
}
