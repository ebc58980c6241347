package dev.weir.formats.orc.write;

import dev.weir.formats.bytes.Bounds;
import dev.weir.formats.vector.BytesVector;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Adds text to a column's statistics. The library would keep the least and the greatest value whole, however long. */
final class TextStatistics {
    private TextStatistics() {}

    static void add(BytesVector values, int row, int times, ColumnStatisticsImpl statistics) {
        int length = values.length(row);
        if (length <= Bounds.MAX_BYTES) {
            statistics.updateString(values.bytes(), values.start(row), length, times);
            return;
        }
        byte[] lower = Bounds.lower(values.bytes(), values.start(row), values.end(row));
        byte[] upper = Bounds.upper(values.bytes(), values.start(row), values.end(row));
        // The count of repeats only feeds the total length, from which readers estimate sizes.
        statistics.updateString(lower, 0, lower.length, Math.toIntExact((long) length * times / lower.length));
        statistics.updateString(upper, 0, upper.length, 0);
    }
}
