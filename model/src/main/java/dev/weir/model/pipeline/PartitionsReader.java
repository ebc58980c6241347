package dev.weir.model.pipeline;

import dev.weir.model.Units;
import dev.weir.model.partition.PartitionKey;
import dev.weir.model.partition.Partitioning;
import dev.weir.model.partition.TimePattern;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Type;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a table's {@code partition-by}.
 *
 * @param columns those of the record
 * @param existingKeys the table's partition keys, where its columns come from the catalog
 */
record PartitionsReader(List<Column> columns, List<Column> existingKeys, ZoneId zone) {
    static final List<String> KEYS = List.of("name", "from", "pattern", "every", "type");

    private static final Set<Type> TIME_TYPES = Set.of(
            Type.Simple.TIMESTAMP,
            Type.Simple.DATE,
            Type.Simple.STRING,
            Type.Simple.INT,
            Type.Simple.BIGINT,
            Type.Simple.DOUBLE);

    Partitioning read(Setting setting) {
        List<PartitionKey> keys = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<Duration> every = new HashSet<>();
        for (Setting item : setting.items()) {
            PartitionKey key;
            if (item.isScalar()) {
                key = item.check(() -> new PartitionKey.OfColumn(
                        find(
                                item,
                                Stream.concat(columns.stream(), existingKeys.stream())
                                        .toList()),
                        spelling(item)));
            } else {
                Section time = Section.of(item, KEYS);
                time.optional("every").ifPresent(value -> every.add(value.as(Units::duration)));
                key = timeKey(time);
            }
            if (!names.add(key.column().name())) {
                throw item.error(key.column().name() + " is listed twice");
            }
            if (key.column().name().startsWith("_")) {
                throw item.error(
                        "readers pass over a directory whose name begins with an underscore. Choose another name");
            }
            keys.add(key);
        }
        if (every.size() > 1) {
            throw setting.error("state `every` once");
        }
        return setting.check(
                () -> new Partitioning(keys, zone, every.stream().findAny().orElse(null)));
    }

    private PartitionKey timeKey(Section key) {
        String name = key.required("name").as(Column::checkName);
        if (columns.stream().anyMatch(column -> column.name().equals(name))) {
            throw key.required("name")
                    .error(name + " is already a column. To partition by that column, write just \"- " + name + "\"");
        }
        Optional<Column> from = key.optional("from").map(value -> find(value, columns));
        if (from.isPresent() && !TIME_TYPES.contains(from.get().type())) {
            throw key.required("from")
                    .error(from.get().name() + " is a " + from.get().type()
                            + ". Declare it as a TIMESTAMP, which reads epoch numbers and dates too");
        }
        Type type = key.value(
                "type",
                Type::parse,
                existingKeys.stream()
                        .filter(column -> column.name().equals(name))
                        .map(Column::type)
                        .findAny()
                        .orElse(Type.Simple.STRING));
        TimePattern pattern = key.required("pattern").as(TimePattern::new);
        return key.place()
                .check(() -> new PartitionKey.OfTime(
                        new Column(name, type),
                        spelling(key.required("name")),
                        from.map(Column::name).orElse(null),
                        pattern));
    }

    /** A name with its capitals, which {@link TableReader} then checks against the table. */
    private static String spelling(Setting name) {
        return name.as(text -> text.replace("`", ""));
    }

    private static Column find(Setting setting, List<Column> among) {
        String name = setting.as(Column::checkName);
        return among.stream()
                .filter(column -> column.name().equals(name))
                .findAny()
                .orElseThrow(() -> setting.error(name + " is not in `columns`. The nearest is \""
                        + Section.nearest(name, among.stream().map(Column::name).toList()) + "\""));
    }
}
