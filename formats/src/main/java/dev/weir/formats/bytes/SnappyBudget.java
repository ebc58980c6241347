package dev.weir.formats.bytes;

/**
 * Chooses the pages of a file, or the chunks of ORC files, that are not worth Snappy's time. On values such as UUIDs it takes longer than on all of
 * a table's other columns together, and saves less than a tenth. Such pages are stored as they are, for as long as that makes the
 * file no more than about 4% larger.
 */
public final class SnappyBudget {
    private static final double GROWTH = 0.04;
    private static final double POOR_SAVING = 0.1;
    /** A column's values may change, so after this many of its pages one is compressed again. */
    private static final int MOST_IN_A_ROW = 24;

    private double spareBytes;

    /** The pages of one column. */
    public final class Pages {
        /** The share of its bytes that the last page to be compressed lost. */
        private double saving = 1;

        private int inARow;

        /** Whether to store the next page as it is. If not, compress it and call {@link #compressed}. */
        public boolean leavesAsItIs(int bytes) {
            double cost = saving * bytes;
            if (saving >= POOR_SAVING || inARow == MOST_IN_A_ROW || cost > spareBytes) {
                return false;
            }
            spareBytes += GROWTH * (bytes - cost) - cost;
            inARow++;
            return true;
        }

        public void compressed(int bytes, int compressedBytes) {
            saving = bytes == 0 ? 1 : Math.max(0, 1 - (double) compressedBytes / bytes);
            spareBytes += GROWTH * compressedBytes;
            inARow = 0;
        }
    }

    public Pages newColumn() {
        return new Pages();
    }
}
