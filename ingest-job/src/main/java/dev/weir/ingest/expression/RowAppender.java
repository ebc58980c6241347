package dev.weir.ingest.expression;

import dev.weir.formats.Rejection;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Appends Flink's rows to a struct or a batch, whose fields may stand in another order. */
public final class RowAppender implements Appender {
    private record Slot(String name, RowData.FieldGetter getter, Appender appender) {}

    private final List<Slot> slots = new ArrayList<>();

    public RowAppender(List<Column> columns, RowType source, Scalars rules) {
        List<String> names =
                source.getFieldNames().stream().map(Column::checkName).toList();
        for (Column column : columns) {
            int index = names.indexOf(column.name());
            LogicalType type = source.getTypeAt(index).copy(true);
            slots.add(new Slot(
                    column.name(), RowData.createFieldGetter(type, index), Appender.of(column.type(), type, rules)));
        }
    }

    /** After a rejection, the caller drops what was appended. */
    @Override
    public void appendValue(Object row, Vector vector) throws Rejection {
        StructVector struct = (StructVector) vector;
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            try {
                slot.appender.append(slot.getter.getFieldOrNull((RowData) row), struct.field(i));
            } catch (Rejection rejection) {
                throw rejection.in(slot.name);
            }
        }
        struct.endRow();
    }
}
