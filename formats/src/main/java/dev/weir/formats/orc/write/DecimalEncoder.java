package dev.weir.formats.orc.write;

import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;
import org.apache.orc.impl.SerializationUtils;

/** Decimals: each one's digits as an integer of any length, and its scale. */
final class DecimalEncoder implements OrcEncoder {
    private final int scale;
    private final Workspace workspace;
    private final ByteStream digits;
    private final RunStream scales;

    DecimalEncoder(TypeDescription type, Workspace workspace) {
        this.scale = type.getScale();
        this.workspace = workspace;
        this.digits = new ByteStream(OrcProto.Stream.Kind.DATA, workspace);
        this.scales = new RunStream(OrcProto.Stream.Kind.SECONDARY, IntegerRuns.SIGNED, workspace);
    }

    @Override
    public void write(Vector vector, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        if (vector instanceof LongVector values) {
            writeShort(values, rows, statistics);
        } else {
            writeLong((BytesVector) vector, rows, statistics);
        }
        long[] same = new long[rows.length];
        Arrays.fill(same, scale);
        scales.write(same);
    }

    @Override
    public List<OrcStream> streams() {
        return List.of(digits, scales);
    }

    private void writeShort(LongVector values, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        ByteSink out = workspace.newBuffer();
        for (int row : rows) {
            out.writeVarLong(IntegerRuns.zigzag(values.get(row)));
            statistics.updateDecimal64(values.get(row), scale);
        }
        digits.write(out);
    }

    private void writeLong(BytesVector values, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        HiveDecimalWritable decimal = new HiveDecimalWritable();
        for (int row : rows) {
            SerializationUtils.writeBigInteger(
                    out, new BigInteger(values.bytes(), values.start(row), values.length(row)));
            decimal.setFromBigIntegerBytesAndScale(values.bytes(), values.start(row), values.length(row), scale);
            statistics.updateDecimal(decimal);
        }
        digits.write(out.toByteArray(), 0, out.size());
    }
}
