package dev.weir.formats.orc.write;

import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Structs. Their fields have a value, or a null, only for the rows in which the struct is not null. */
record StructEncoder(List<OrcColumn> fields) implements OrcEncoder {
    @Override
    public void write(Vector vector, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).write(((StructVector) vector).field(i), rows);
        }
    }

    @Override
    public List<OrcStream> streams() {
        return List.of();
    }
}
