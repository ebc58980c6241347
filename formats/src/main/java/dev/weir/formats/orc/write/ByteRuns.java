package dev.weir.formats.orc.write;

import dev.weir.formats.bytes.ByteSink;

/** ORC's run-length encoding of bytes: repeats behind their count less three, and other bytes behind their negated count. */
final class ByteRuns {
    private static final int SHORTEST_RUN = 3;
    private static final int LONGEST_RUN = 130;
    private static final int MOST_LITERALS = 128;

    private ByteRuns() {}

    static void encode(long[] values, ByteSink out) {
        int literalsFrom = 0;
        for (int at = 0, end; at < values.length; at = end) {
            end = at + 1;
            while (end < values.length && end - at < LONGEST_RUN && values[end] == values[at]) {
                end++;
            }
            if (end - at >= SHORTEST_RUN) {
                literals(values, literalsFrom, at, out);
                out.writeByte(end - at - SHORTEST_RUN);
                out.writeByte((int) values[at]);
                literalsFrom = end;
            }
        }
        literals(values, literalsFrom, values.length, out);
    }

    private static void literals(long[] values, int from, int to, ByteSink out) {
        for (int at = from; at < to; at++) {
            if ((at - from) % MOST_LITERALS == 0) {
                out.writeByte(-Math.min(MOST_LITERALS, to - at));
            }
            out.writeByte((int) values[at]);
        }
    }
}
