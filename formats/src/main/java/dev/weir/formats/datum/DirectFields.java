package dev.weir.formats.datum;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Utf8;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The quick way to read a record whose fields come in their usual order. Text and numbers that a column takes as they are go
 * straight there, and only the other fields into a datum. An instance serves one schema and one thread.
 */
public final class DirectFields {
    /** Stands for the column of a field that goes into the datum. */
    public static final int NONE = -1;

    /** After so many records in a row that were not as usual, as from a newer schema, only one in many is tried. */
    private static final int PATIENCE = 16;

    private static final int THEN_ONE_IN = 256;
    private static final int MAX_VARINT_BYTES = 10;

    private final BinaryInput in;
    private final RecordLayout.Field[] fields;
    private final int[] columns;
    private final String[] otherNames;
    private final Datum others;
    private long misses;

    /** @param columns for each field: where in a batch its wire's kind of value goes unchanged, or {@link #NONE}
     * @param others is given each record without those fields
     */
    public DirectFields(RecordLayout layout, int[] columns, Datum others) {
        this.others = others;
        this.in = layout.in();
        this.fields = layout.fields().toArray(RecordLayout.Field[]::new);
        this.columns = columns;
        this.otherNames = IntStream.range(0, fields.length)
                .filter(i -> columns[i] == NONE)
                .mapToObj(i -> fields[i].name())
                .toArray(String[]::new);
    }

    /** How many columns it fills. */
    public int count() {
        return fields.length - otherNames.length;
    }

    /** If it gives false, nothing is appended. The schema's own reader then finds the values, or says what is wrong. */
    public boolean read(byte[] bytes, int from, int to, StructVector batch) {
        if (misses >= PATIENCE && ++misses % THEN_ONE_IN != 0) {
            return false;
        }
        in.start(bytes, from, to);
        others.clear();
        if (readsToEnd(batch)) {
            misses = 0;
            return true;
        }
        misses++;
        Arrays.stream(columns).filter(column -> column != NONE).forEach(column -> batch.field(column)
                .truncate(batch.size()));
        return false;
    }

    private boolean readsToEnd(StructVector batch) {
        try {
            int record = others.openRecord(otherNames);
            for (int i = 0; i < fields.length; i++) {
                RecordLayout.Field field = fields[i];
                boolean isUsual = in.accept(field.lead(), field.leadBytes());
                if (columns[i] == NONE) {
                    (isUsual ? field.usual() : field.otherwise()).run(in, others);
                } else if (!(isUsual
                        ? appendUsual(requireNonNull(field.wire()), batch.field(columns[i]))
                        : appendOther(field, batch.field(columns[i])))) {
                    return false;
                }
            }
            others.close(record);
            return in.isAtEnd() && others.size() + count() < Datum.MAX_NODES;
        } catch (Rejection unusual) {
            return false;
        }
    }

    private boolean appendUsual(RecordLayout.Wire wire, Vector column) throws Rejection {
        if (wire == RecordLayout.Wire.DOUBLE) {
            ((LongVector) column).append(in.fixed(Double.BYTES));
            return true;
        }
        long number = in.varint(MAX_VARINT_BYTES);
        if (wire == RecordLayout.Wire.ZIGZAG || wire == RecordLayout.Wire.ZIGZAG_TEXT) {
            number = number >>> 1 ^ -(number & 1);
        }
        if (column instanceof BytesVector text) {
            int from = in.skip(number);
            text.append(in.bytes(), from, in.position());
            return Utf8.isValid(in.bytes(), from, in.position());
        }
        ((LongVector) column).append(number);
        return true;
    }

    /** Mostly a NULL, or Protobuf's default. */
    private boolean appendOther(RecordLayout.Field field, Vector column) throws Rejection {
        int node = others.size();
        field.otherwise().run(in, others);
        if (others.kind(node) == Datum.Kind.NULL) {
            column.appendNull();
        } else if (others.kind(node) == requireNonNull(field.wire()).kind()) {
            others.copy(node, column);
        } else {
            return false;
        }
        others.truncate(node);
        return true;
    }
}
