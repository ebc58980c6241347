package dev.weir.formats.json;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.weir.formats.scalar.Scalars;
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

/** Makes the tree of readers for a record. A prefix begins the names under which unknown keys are counted. */
record Readers(Scalars scalars, UnknownKeys unknownKeys) {
    /** A field of the batch, and the keys that still lie between an object and its value. */
    private record Wanted(int index, Field field, List<String> keys) {
        Wanted inside() {
            return new Wanted(index, field, keys.subList(1, keys.size()));
        }

        /** The same field under one key with dots, as loggers write {@code "log.level"} for {@code log} and {@code level}. */
        Wanted dotted() {
            return new Wanted(index, field, List.of(String.join(".", keys)));
        }
    }

    StructReader record(List<Field> fields) {
        int rest = fields.stream().map(Field::origin).toList().indexOf(Origin.Part.REST);
        return struct(fields, "", rest < 0 ? null : new Rest(rest, unknownKeys, new Unstored(fields)));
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
        return Scalars.isText(type) ? new TextReader(type, scalars.bare(type)) : new ScalarReader(type, scalars);
    }

    private StructReader struct(List<Field> fields, String prefix, @Nullable Rest rest) {
        List<Wanted> wanted = new ArrayList<>();
        for (int index = 0; index < fields.size(); index++) {
            if (fields.get(index).origin() instanceof Origin.Keys path) {
                wanted.add(new Wanted(index, fields.get(index), path.keys()));
            }
        }
        return new StructReader(members(wanted, prefix, rest), fields.size());
    }

    private Members members(List<Wanted> wanted, String prefix, @Nullable Rest rest) {
        Set<String> named = wanted.stream().map(one -> one.keys().get(0)).collect(toSet());
        Stream<Wanted> dotted = wanted.stream()
                .map(Wanted::dotted)
                .filter(one -> !named.contains(one.keys().get(0)));
        Map<String, List<Wanted>> byKey = Stream.concat(wanted.stream(), dotted)
                .collect(groupingBy(one -> one.keys().get(0), LinkedHashMap::new, mapping(Wanted::inside, toList())));
        Member[] members = byKey.entrySet().stream()
                .map(key -> member(key.getValue(), prefix + key.getKey() + "."))
                .toArray(Member[]::new);
        return new Members(new Keys(List.copyOf(byKey.keySet()), prefix, unknownKeys), members, rest);
    }

    private Member member(List<Wanted> wanted, String prefix) {
        List<Member> takers = new ArrayList<>();
        List<Wanted> deeper = new ArrayList<>();
        for (Wanted one : wanted) {
            if (one.keys().isEmpty()) {
                Readers spelled = new Readers(scalars.spelled(one.field().spelling()), unknownKeys);
                takers.add(new Member.OfField(
                        one.index(),
                        one.field().name(),
                        spelled.value(one.field().type(), prefix)));
            } else {
                deeper.add(one);
            }
        }
        if (!deeper.isEmpty()) {
            takers.add(new Member.OfObject(deeper.get(0).field().name(), members(deeper, prefix, null)));
        }
        return takers.size() == 1 ? takers.get(0) : new Member.OfSeveral(takers);
    }
}
