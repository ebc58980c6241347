package dev.weir.formats.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Text in UTF-8, binary values, and long decimals in big-endian two's complement, end to end in one array. */
public final class BytesVector extends RangeVector {
    private static final int INITIAL_BYTES = 32;

    private byte[] bytes = new byte[INITIAL_BYTES];

    public void append(byte[] source, int from, int to) {
        int row = nextSlot();
        int start = offsets[row];
        int end = Math.addExact(start, to - from);
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end, bytes.length + (bytes.length >> 1)));
        }
        System.arraycopy(source, from, bytes, start, to - from);
        offsets[row + 1] = end;
    }

    public void append(byte[] value) {
        append(value, 0, value.length);
    }

    /** The backing array, until the next append. */
    public byte[] bytes() {
        return bytes;
    }

    public int length(int row) {
        return end(row) - start(row);
    }

    /** Orders two rows by their bytes, taken as unsigned. */
    public int compare(int row, int other) {
        return Arrays.compareUnsigned(bytes, start(row), end(row), bytes, start(other), end(other));
    }

    public String text(int row) {
        return new String(bytes, start(row), length(row), UTF_8);
    }

    @Override
    public long allocatedBytes() {
        return capacity() * 5L + bytes.length;
    }

    @Override
    public long usedBytes() {
        return size() * 4L + offsets[size()];
    }

    @Override
    void appendValueFrom(Vector source, int row) {
        BytesVector other = (BytesVector) source;
        append(other.bytes, other.start(row), other.end(row));
    }

    @Override
    void truncateChildren(int rows) {
        if (rows == 0 && bytes.length > KEPT_BYTES && hasHeldFewRows()) {
            releaseChildren();
        }
    }

    @Override
    void releaseChildren() {
        bytes = new byte[INITIAL_BYTES];
    }
}
