package dev.weir.formats.orc.write;

import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Whole numbers, and dates as days since 1970. */
final class IntegerEncoder implements OrcEncoder {
    private final boolean isDate;
    private final RunStream numbers;

    IntegerEncoder(TypeDescription type, Workspace workspace) {
        boolean isByte = type.getCategory() == TypeDescription.Category.BYTE;
        isDate = type.getCategory() == TypeDescription.Category.DATE;
        numbers = new RunStream(OrcProto.Stream.Kind.DATA, isByte ? ByteRuns::encode : IntegerRuns.SIGNED, workspace);
    }

    @Override
    public void write(Vector vector, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        long[] values = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            values[i] = ((LongVector) vector).get(rows[i]);
            if (isDate) {
                statistics.updateDate((int) values[i]);
            } else {
                statistics.updateInteger(values[i], 1);
            }
        }
        numbers.write(values);
    }

    @Override
    public List<OrcStream> streams() {
        return List.of(numbers);
    }
}
