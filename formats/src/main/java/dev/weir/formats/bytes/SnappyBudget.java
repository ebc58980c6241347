package dev.weir.formats.bytes;

/**
 * Chooses the pages that are not worth Snappy's time. On values such as UUIDs it takes longer than on all of a table's
 * other columns together, and saves less than a tenth. Such pages are stored as they are, for as long as that adds no
 * more than about 4% to all the pages that share the budget. A page is judged by its column's last compressed one.
 */
public final class SnappyBudget {
    private static final double GROWTH = 0.04;
    private static final double POOR_SAVING = 0.1;
    /** Where it finds less than this, Snappy hurries by itself. */
    private static final double NO_SAVING = 0.01;
    /** A column's values may change, so after this many of its pages one is compressed again. */
    private static final int MOST_IN_A_ROW = 24;

    private static final int SMALLEST_SAMPLE = 32 << 10;

    private double spareBytes;

    /** Pages of one column in one encoding. */
    public final class Pages {
        private int sampleBytes;
        /** The share of its bytes that the sample lost. */
        private double saving;

        private int inARow;

        /** Whether to store the next page as it is. If not, compress it and call {@link #compressed}. */
        public boolean leavesAsItIs(int bytes) {
            boolean isLikeSample = sampleBytes >= SMALLEST_SAMPLE && bytes / 2 <= sampleBytes && inARow < MOST_IN_A_ROW;
            double cost = saving * bytes;
            if (!isLikeSample || saving < NO_SAVING || saving >= POOR_SAVING || cost > spareBytes) {
                return false;
            }
            spareBytes += GROWTH * (bytes - cost) - cost;
            inARow++;
            return true;
        }

        public void compressed(int bytes, int compressedBytes) {
            sampleBytes = bytes;
            saving = 1 - (double) compressedBytes / Math.max(1, bytes);
            spareBytes += GROWTH * compressedBytes;
            inARow = 0;
        }
    }

    public Pages newPages() {
        return new Pages();
    }
}
