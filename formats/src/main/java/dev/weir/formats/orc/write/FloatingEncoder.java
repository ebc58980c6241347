package dev.weir.formats.orc.write;

import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Floats and doubles, as their bits. */
final class FloatingEncoder implements OrcEncoder {
    private final int width;
    private final Workspace workspace;
    private final ByteStream numbers;

    FloatingEncoder(TypeDescription type, Workspace workspace) {
        this.width = type.getCategory() == TypeDescription.Category.FLOAT ? Float.BYTES : Double.BYTES;
        this.workspace = workspace;
        this.numbers = new ByteStream(OrcProto.Stream.Kind.DATA, workspace);
    }

    @Override
    public void write(Vector vector, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        ByteSink out = workspace.newBuffer();
        for (int row : rows) {
            long bits = ((LongVector) vector).get(row);
            out.writeFixed(bits, width);
            statistics.updateDouble(
                    width == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits));
        }
        numbers.write(out);
    }

    @Override
    public List<OrcStream> streams() {
        return List.of(numbers);
    }
}
