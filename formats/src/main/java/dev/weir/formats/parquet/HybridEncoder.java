package dev.weir.formats.parquet;

import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.bytes.Bytes;

/** Parquet's mix of runs and bit-packed groups, for levels and dictionary ids. */
final class HybridEncoder {
    private static final int GROUP = 8;
    /** The most that parquet-java packs under one header, and so the most that every reader has met. */
    private static final int MAX_PACKED = 63 * GROUP;

    private HybridEncoder() {}

    /** The bits that the numbers from 0 to {@code max} need. */
    static int bitWidth(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    static void encode(int[] values, int count, int bitWidth, ByteSink out) {
        int packedFrom = 0;
        int at = 0;
        // A run may begin only where a packed group ends, since a group has no room for a count.
        while (at < count) {
            int runEnd = at + 1;
            while (runEnd < count && values[runEnd] == values[at]) {
                runEnd++;
            }
            if (runEnd - at >= GROUP) {
                pack(values, packedFrom, at, bitWidth, out);
                run(values[at], runEnd - at, bitWidth, out);
                at = runEnd;
                packedFrom = runEnd;
            } else {
                at += GROUP;
            }
        }
        pack(values, packedFrom, count, bitWidth, out);
    }

    static void run(int value, int count, int bitWidth, ByteSink out) {
        out.writeVarLong(count << 1);
        out.writeFixed(value, (bitWidth + 7) / Byte.SIZE);
    }

    /** The last group of a page is filled up with zeros. */
    private static void pack(int[] values, int from, int to, int bitWidth, ByteSink out) {
        for (int start = from; start < to; start += MAX_PACKED) {
            int end = Math.min(to, start + MAX_PACKED);
            int groups = (end - start + GROUP - 1) / GROUP;
            out.writeVarLong(groups << 1 | 1);
            int at = out.claim(groups * bitWidth);
            byte[] bytes = out.bytes();
            long pending = 0;
            int pendingBits = 0;
            for (int i = start; i < end; i++) {
                pending |= (long) values[i] << pendingBits;
                pendingBits += bitWidth;
                if (pendingBits >= Integer.SIZE) {
                    Bytes.putInt(bytes, at, (int) pending);
                    at += Integer.BYTES;
                    pending >>>= Integer.SIZE;
                    pendingBits -= Integer.SIZE;
                }
            }
            for (; at < out.size(); at++, pending >>>= Byte.SIZE) {
                bytes[at] = (byte) pending;
            }
        }
    }
}
