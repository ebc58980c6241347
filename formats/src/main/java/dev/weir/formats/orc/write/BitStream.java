package dev.weir.formats.orc.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.orc.OrcProto;

/** Booleans, eight to a byte with the first highest. A byte may span row groups, so they are encoded at the stripe's end. */
final class BitStream implements OrcStream {
    private final RunStream runs;
    private final BitSet bits = new BitSet();
    private final List<Integer> marks = new ArrayList<>();
    private int count;

    BitStream(OrcProto.Stream.Kind kind, Workspace workspace) {
        runs = new RunStream(kind, ByteRuns::encode, workspace);
    }

    void write(boolean bit) {
        bits.set(count++, bit);
    }

    void writeOnes(int ones) {
        bits.set(count, Math.addExact(count, ones));
        count += ones;
    }

    boolean hasZeros() {
        return bits.nextClearBit(0) < count;
    }

    @Override
    public void mark() {
        marks.add(count);
    }

    @Override
    public long fileBytes() {
        return count / Byte.SIZE;
    }

    @Override
    public long heapBytes() {
        return Math.max(bits.size(), count) / Byte.SIZE; // the last zeros take their room at the end
    }

    @Override
    public List<ByteStream> finish() throws IOException {
        byte[] lowestFirst = Arrays.copyOf(bits.toByteArray(), (count + 7) / Byte.SIZE);
        for (int group = 0; group < marks.size(); group++) {
            int from = marks.get(group) / Byte.SIZE;
            int to = group + 1 < marks.size() ? marks.get(group + 1) / Byte.SIZE : lowestFirst.length;
            long[] bytes = new long[to - from];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = Long.reverse(lowestFirst[from + i]) >>> (Long.SIZE - Byte.SIZE);
            }
            runs.markAtBit(marks.get(group) % Byte.SIZE);
            runs.write(bytes);
        }
        return runs.finish();
    }
}
