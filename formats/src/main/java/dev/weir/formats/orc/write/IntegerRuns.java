package dev.weir.formats.orc.write;

import dev.weir.formats.bytes.ByteSink;
import dev.weir.formats.bytes.Bytes;
import java.util.Arrays;

/**
 * Version 2 of ORC's run-length encoding of integers. Of its four forms this writes two: <em>delta</em> for values that
 * repeat or rise, and <em>direct</em> for the rest.
 */
enum IntegerRuns implements RunStream.Runs {
    SIGNED,
    UNSIGNED;

    private static final int DIRECT = 1;
    private static final int DELTA = 3;
    private static final int LONGEST = 512;
    private static final int SHORTEST_DELTA = 16;
    /** Direct values get their width this many at a time, so that one large value widens few others. */
    private static final int BLOCK = 32;

    @Override
    public void encode(long[] values, ByteSink out) {
        int directFrom = 0;
        int at = 0;
        while (at <= values.length - SHORTEST_DELTA) {
            int end = sequenceEnd(values, at);
            if (end - at >= SHORTEST_DELTA) {
                direct(values, directFrom, at, out);
                delta(values, at, end, out);
                at = end;
                directFrom = end;
            } else {
                at += SHORTEST_DELTA / 2;
            }
        }
        direct(values, directFrom, values.length, out);
    }

    /** Interleaves negative numbers with the others, so that small ones of either sign have few bits. */
    static long zigzag(long value) {
        return value << 1 ^ value >> 63;
    }

    /** Where the values stop repeating, or stop rising. Only a sequence of repeats may begin with one. */
    private static int sequenceEnd(long[] values, int from) {
        int limit = Math.min(values.length, from + LONGEST);
        long largestStep = values[from + 1] == values[from] ? 0 : Integer.MAX_VALUE;
        int end = from + 1;
        while (end < limit
                && values[end] >= values[end - 1]
                && Long.compareUnsigned(values[end] - values[end - 1], largestStep) <= 0) {
            end++;
        }
        return end;
    }

    private void delta(long[] values, int from, int to, ByteSink out) {
        long first = values[from + 1] - values[from];
        long allBits = 0;
        long differences = 0;
        for (int i = from + 2; i < to; i++) {
            allBits |= values[i] - values[i - 1];
            differences |= (values[i] - values[i - 1]) ^ first;
        }
        // Here the code of one bit means that all steps are equal.
        int width = differences == 0 ? 1 : Math.max(2, width(allBits));
        header(DELTA, width, to - from, out);
        out.writeVarLong(stored(values[from]));
        out.writeVarLong(zigzag(first));
        if (differences != 0) {
            long[] steps = new long[to - from - 2];
            for (int i = 0; i < steps.length; i++) {
                steps[i] = values[from + i + 2] - values[from + i + 1];
            }
            UNSIGNED.pack(steps, 0, steps.length, width, out);
        }
    }

    private void direct(long[] values, int from, int to, ByteSink out) {
        for (int at = from, end; at < to; at = end) {
            int width = blockWidth(values, at, to);
            end = at + BLOCK;
            while (end < to && end - at < LONGEST && blockWidth(values, end, to) == width) {
                end += BLOCK;
            }
            end = Math.min(end, to);
            header(DIRECT, width, end - at, out);
            pack(values, at, end, width, out);
        }
    }

    private int blockWidth(long[] values, int from, int limit) {
        long allBits = 0;
        for (int i = from; i < Math.min(limit, from + BLOCK); i++) {
            allBits |= stored(values[i]);
        }
        return width(allBits);
    }

    /** 1, 2, 4 or whole bytes, which readers unpack fastest and a codec compresses best. */
    private static int width(long allBits) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(allBits | 1);
        return bits <= 2 ? bits : bits <= 4 ? 4 : (bits + 7) / Byte.SIZE * Byte.SIZE;
    }

    private static void header(int form, int width, int count, ByteSink out) {
        int widthCode = width <= 24 ? width - 1 : 23 + width / Byte.SIZE;
        out.writeByte(form << 6 | widthCode << 1 | (count - 1) >>> Byte.SIZE);
        out.writeByte(count - 1);
    }

    /** Highest bits first. */
    private void pack(long[] values, int from, int to, int width, ByteSink out) {
        int start = out.claim(((to - from) * width + 7) / Byte.SIZE);
        byte[] bytes = out.bytes();
        if (width >= Byte.SIZE) {
            for (int i = from, at = start; i < to; i++, at += width / Byte.SIZE) {
                Bytes.putLong(bytes, at, Long.reverseBytes(stored(values[i]) << (Long.SIZE - width)));
            }
            return;
        }
        Arrays.fill(bytes, start, out.size(), (byte) 0);
        for (int i = from, bit = 0; i < to; i++, bit += width) {
            bytes[start + bit / Byte.SIZE] |= (byte) (stored(values[i]) << (Byte.SIZE - width - bit % Byte.SIZE));
        }
    }

    private long stored(long value) {
        return this == SIGNED ? zigzag(value) : value;
    }
}
