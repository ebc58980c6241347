package dev.weir.formats.orc.write;

import dev.weir.formats.bytes.Bounds;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.Extremes;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Adds text to a column's statistics. The library would keep the least and the greatest value whole, however long. */
final class TextStatistics {
    private TextStatistics() {}

    /** The statistics are the extremes and the total length, so one value of each length can stand for the others. */
    static void addAll(BytesVector values, int[] rows, ColumnStatisticsImpl statistics) {
        Extremes extremes = Extremes.of(values, rows, rows.length, false);
        add(values, extremes.least(), 0, statistics);
        add(values, extremes.greatest(), 0, statistics);
        int[] counts = new int[Bounds.MAX_BYTES + 1];
        int[] examples = new int[counts.length];
        for (int row : rows) {
            int length = values.length(row);
            if (length < counts.length) {
                counts[length]++;
                examples[length] = row;
            } else {
                add(values, row, 1, statistics);
            }
        }
        for (int length = 0; length < counts.length; length++) {
            if (counts[length] > 0) {
                add(values, examples[length], counts[length], statistics);
            }
        }
    }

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
