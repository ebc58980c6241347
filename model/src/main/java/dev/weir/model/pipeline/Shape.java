package dev.weir.model.pipeline;

import dev.weir.model.partition.Partitioning;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A table's fields and its partitioning, which are read together since each refers to the other. */
record Shape(List<Field> fields, Partitioning partitioning) {
    /** @param existing the table in the catalog, if the columns are to come from there */
    static Shape read(Section table, ColumnsReader reader, Optional<ExistingTable> existing, ZoneId zone) {
        Setting place = table.place();
        List<Column> existingKeys = existing.map(found -> place.check(() -> ExistingTable.parse(found.partitionKeys())))
                .orElse(List.of());
        List<Field> fields =
                new ArrayList<>(existing.map(found -> place.check(() -> ExistingTable.parse(found.columns())).stream()
                                .map(reader::plain)
                                .toList())
                        .orElseGet(() -> reader.read(table.required("columns"))));
        if (!existingKeys.isEmpty() && table.optional("partition-by").isEmpty()) {
            throw place.error("the table is partitioned by " + existingKeys
                    + ". Say in `partition-by` how each key is made: by its name, for a field"
                    + " of the record, or as {name: dt, from: ts, pattern: yyyy-MM-dd}");
        }
        Partitioning partitioning = table.optional("partition-by")
                .map(new PartitionsReader(Field.columns(fields), existingKeys, zone)::read)
                .orElse(new Partitioning(List.of(), zone, null));
        if (fields.stream()
                .noneMatch(field ->
                        field.isStored() && !partitioning.movedColumns().contains(field.column()))) {
            throw table.optional("partition-by").orElse(place).error("at least one column must stay in the files");
        }
        partitioning.movedColumns().stream()
                .filter(existingKeys::contains)
                .map(reader::plain)
                .forEach(fields::add);
        // An event time that is stored as text or as a number is read a second time, as a time.
        partitioning
                .eventTimeColumn()
                .flatMap(name -> fields.stream()
                        .filter(field -> field.name().equals(name))
                        .findAny())
                .filter(field -> field.type() != Type.Simple.TIMESTAMP)
                .ifPresent(field -> fields.add(new Field(
                        new Column(field.name(), Type.Simple.TIMESTAMP), field.origin(), field.spelling(), false)));
        return new Shape(List.copyOf(fields), partitioning);
    }
}
