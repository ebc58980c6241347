package dev.weir.formats.parquet;

import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.ListVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.TimestampVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Type;
import java.io.IOException;
import java.util.List;

/** Takes a batch apart into one page per leaf column, in the order of {@link ParquetSchemas}. */
final class Shredder {
    /** Takes the pages in turn. A page is good only until the call returns. */
    interface Leaves {
        void accept(Page page) throws IOException;
    }

    static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final int INT96_BYTES = 12;

    private final List<Column> columns;
    private final LongVector longs = new LongVector();
    private BytesVector bytes = new BytesVector();
    private final byte[] fixed = new byte[INT96_BYTES];

    Shredder(List<Column> columns) {
        this.columns = columns;
    }

    void shred(StructVector batch, Leaves leaves) throws IOException {
        fields(columns, batch, Levels.ofRows(batch.size()), batch.size(), leaves);
        if (bytes.allocatedBytes() > Scratch.KEPT_BYTES) {
            bytes = new BytesVector();
        }
    }

    private void fields(List<Column> fields, StructVector struct, Levels levels, int rows, Leaves leaves)
            throws IOException {
        for (int i = 0; i < fields.size(); i++) {
            Vector field = struct.field(i);
            value(fields.get(i).type(), field, levels.intoOptional(field), rows, leaves);
        }
    }

    private void value(Type type, Vector vector, Levels levels, int rows, Leaves leaves) throws IOException {
        if (type instanceof Type.Struct struct) {
            fields(struct.fields(), (StructVector) vector, levels, rows, leaves);
        } else if (type instanceof Type.ArrayOf array) {
            ListVector list = (ListVector) vector;
            value(
                    array.element(),
                    list.elements(),
                    levels.intoElements(list).intoOptional(list.elements()),
                    rows,
                    leaves);
        } else if (type instanceof Type.MapOf map) {
            StructVector entries = (StructVector) ((ListVector) vector).elements();
            Levels inside = levels.intoElements((ListVector) vector);
            value(map.key(), entries.field(0), inside, rows, leaves);
            value(map.value(), entries.field(1), inside.intoOptional(entries.field(1)), rows, leaves);
        } else {
            leaves.accept(new Page(
                    rows, levels.slots(), levels.repetition(), levels.definition(), stored(type, vector, levels)));
        }
    }

    /** The live values as Parquet stores them. That is the vector itself for most columns without nulls. */
    private Vector stored(Type type, Vector vector, Levels levels) {
        if (vector instanceof TimestampVector timestamps) {
            return int96(timestamps, levels);
        }
        if (type instanceof Type.Decimal decimal && vector instanceof LongVector unscaled) {
            return bigEndian(unscaled, decimal.byteWidth(), levels);
        }
        if (levels.live() == vector.size()) {
            return vector;
        }
        Vector dense = vector instanceof LongVector ? longs : bytes;
        dense.truncate(0);
        for (int i = 0; i < levels.live(); i++) {
            dense.appendFrom(vector, levels.row(i));
        }
        return dense;
    }

    private Vector int96(TimestampVector timestamps, Levels levels) {
        bytes.truncate(0);
        for (int i = 0; i < levels.live(); i++) {
            int row = levels.row(i);
            long second = timestamps.epochSecond(row);
            Bytes.putLong(fixed, 0, Math.floorMod(second, SECONDS_PER_DAY) * 1_000_000_000 + timestamps.nano(row));
            Bytes.putInt(fixed, Long.BYTES, (int) (Math.floorDiv(second, SECONDS_PER_DAY) + JULIAN_DAY_OF_1970));
            bytes.append(fixed, 0, INT96_BYTES);
        }
        return bytes;
    }

    private Vector bigEndian(LongVector unscaled, int width, Levels levels) {
        bytes.truncate(0);
        for (int i = 0; i < levels.live(); i++) {
            Bytes.putLong(fixed, 0, Long.reverseBytes(unscaled.get(levels.row(i))));
            bytes.append(fixed, Long.BYTES - width, Long.BYTES);
        }
        return bytes;
    }
}
