package dev.weir.formats;

import dev.weir.model.schema.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;

/** Has ORC's reader read a file as the values of {@link Samples}, with its wall-clock times taken as UTC. */
public final class OrcValues {
    private static final Configuration CONFIGURATION = new Configuration();

    private OrcValues() {}

    public static Reader open(Path file) throws IOException {
        return OrcFile.createReader(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.readerOptions(CONFIGURATION).useUTCTimestamp(true));
    }

    public static List<Object> read(Path file, Type.Struct type) throws IOException {
        return read(file, type, 0);
    }

    static List<Object> read(Path file, Type.Struct type, long firstRow) throws IOException {
        return read(file, type, new Reader.Options(), firstRow);
    }

    static List<Object> read(Path file, Type.Struct type, Reader.Options options, long firstRow) throws IOException {
        List<Object> rows = new ArrayList<>();
        try (Reader reader = open(file);
                RecordReader batches = reader.rows(options)) {
            if (firstRow > 0) {
                batches.seekToRow(firstRow);
            }
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            while (batches.nextBatch(batch)) {
                IntStream.range(0, batch.size).forEach(row -> rows.add(struct(type, batch.cols, row)));
            }
        }
        return rows;
    }

    private static Object struct(Type.Struct type, ColumnVector[] fields, int row) {
        return IntStream.range(0, fields.length)
                .mapToObj(i -> value(type.fields().get(i).type(), fields[i], row))
                .toList();
    }

    private static Object value(Type type, ColumnVector vector, int index) {
        int row = vector.isRepeating ? 0 : index;
        if (!vector.noNulls && vector.isNull[row]) {
            return null;
        }
        if (vector instanceof StructColumnVector struct) {
            return struct((Type.Struct) type, struct.fields, index);
        }
        if (vector instanceof ListColumnVector list) {
            return range(list, row)
                    .mapToObj(i -> value(((Type.ArrayOf) type).element(), list.child, i))
                    .toList();
        }
        if (vector instanceof MapColumnVector pairs && type instanceof Type.MapOf map) {
            return range(pairs, row)
                    .mapToObj(i -> Arrays.asList(value(map.key(), pairs.keys, i), value(map.value(), pairs.values, i)))
                    .toList();
        }
        if (vector instanceof TimestampColumnVector times) {
            return Instant.ofEpochSecond(Math.floorDiv(times.time[row], 1000), times.nanos[row]);
        }
        if (vector instanceof DecimalColumnVector decimals) {
            return decimals.vector[row].getHiveDecimal().bigDecimalValue().setScale(decimals.scale);
        }
        if (vector instanceof DoubleColumnVector doubles) {
            return type == Type.Simple.FLOAT ? (Object) (float) doubles.vector[row] : (Object) doubles.vector[row];
        }
        if (vector instanceof BytesColumnVector bytes) {
            return VectorValues.ofBytes(
                    type,
                    bytes.length[row] == 0
                            ? new byte[0]
                            : Arrays.copyOfRange(
                                    bytes.vector[row], bytes.start[row], bytes.start[row] + bytes.length[row]));
        }
        return VectorValues.ofLong(type, ((LongColumnVector) vector).vector[row]);
    }

    private static IntStream range(MultiValuedColumnVector vector, int row) {
        return IntStream.range((int) vector.offsets[row], (int) (vector.offsets[row] + vector.lengths[row]));
    }
}
