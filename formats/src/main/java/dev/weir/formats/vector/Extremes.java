package dev.weir.formats.vector;

import dev.weir.formats.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** The rows of a vector that hold its least and its greatest byte string. */
public record Extremes(int least, int greatest) {
    /**
     * Compares by eight bytes, and by the rest only where those are equal.
     *
     * @param rows at least one; null for the first {@code count}
     * @param isSigned whether they are numbers of one width in two's complement
     */
    public static Extremes of(BytesVector values, int @Nullable [] rows, int count, boolean isSigned) {
        int shared = isSigned ? 0 : sharedBytes(values, rows, count);
        long sign = isSigned ? 0 : Long.MIN_VALUE;
        int least = rows == null ? 0 : rows[0];
        int greatest = least;
        long leastRank = Bytes.prefix(values.bytes(), values.start(least) + shared, values.end(least)) ^ sign;
        long greatestRank = leastRank;
        for (int i = 1; i < count; i++) {
            int row = rows == null ? i : rows[i];
            long rank = Bytes.prefix(values.bytes(), values.start(row) + shared, values.end(row)) ^ sign;
            if (rank < leastRank || (rank == leastRank && values.compare(row, least) < 0)) {
                least = row;
                leastRank = rank;
            } else if (rank > greatestRank || (rank == greatestRank && values.compare(row, greatest) > 0)) {
                greatest = row;
                greatestRank = rank;
            }
        }
        return new Extremes(least, greatest);
    }

    /** How many bytes they all begin with, as addresses and paths do, in whole words. */
    private static int sharedBytes(BytesVector values, int @Nullable [] rows, int count) {
        byte[] bytes = values.bytes();
        int first = values.start(rows == null ? 0 : rows[0]);
        int shared = Integer.MAX_VALUE;
        for (int i = 0; i < count && shared > 0; i++) {
            int row = rows == null ? i : rows[i];
            int from = values.start(row);
            int limit = Math.min(shared, values.length(row) & -Long.BYTES);
            shared = 0;
            while (shared < limit && Bytes.word(bytes, from + shared) == Bytes.word(bytes, first + shared)) {
                shared += Long.BYTES;
            }
        }
        return shared;
    }
}
