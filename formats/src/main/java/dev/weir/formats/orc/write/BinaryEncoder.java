package dev.weir.formats.orc.write;

import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Binary values, for which ORC has no dictionary. */
final class BinaryEncoder implements OrcEncoder {
    private final SliceStream slices;

    BinaryEncoder(Workspace workspace) {
        slices = new SliceStream(OrcProto.Stream.Kind.DATA, workspace);
    }

    @Override
    public void write(Vector vector, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        BytesVector values = (BytesVector) vector;
        slices.write(values, rows);
        for (int row : rows) {
            statistics.updateBinary(values.bytes(), values.start(row), values.length(row), 1);
        }
    }

    @Override
    public List<OrcStream> streams() {
        return List.of(slices);
    }
}
