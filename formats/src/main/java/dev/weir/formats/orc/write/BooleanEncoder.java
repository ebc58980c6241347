package dev.weir.formats.orc.write;

import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.ColumnStatisticsImpl;

final class BooleanEncoder implements OrcEncoder {
    private final BitStream bits;

    BooleanEncoder(Workspace workspace) {
        bits = new BitStream(OrcProto.Stream.Kind.DATA, workspace);
    }

    @Override
    public void write(Vector vector, int[] rows, ColumnStatisticsImpl statistics) {
        int trues = 0;
        for (int row : rows) {
            int value = (int) ((LongVector) vector).get(row);
            bits.write(value != 0);
            trues += value;
        }
        statistics.updateBoolean(true, trues);
    }

    @Override
    public List<OrcStream> streams() {
        return List.of(bits);
    }
}
