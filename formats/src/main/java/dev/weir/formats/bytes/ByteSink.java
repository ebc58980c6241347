package dev.weir.formats.bytes;

import java.util.Arrays;

/** A growing buffer that is used again and again. Numbers are little-endian. */
public final class ByteSink {
    private byte[] bytes = new byte[256];
    private int size;

    /** The backing array, until the next write. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /**
     * Adds {@code count} bytes for the caller to fill, and returns where they begin. Eight more may be scribbled on, so
     * that a part of a word can be written as a whole one.
     */
    public int claim(int count) {
        int start = size;
        size = Math.addExact(size, count);
        if (size > bytes.length - Long.BYTES) {
            bytes = Arrays.copyOf(bytes, Math.max(size + Long.BYTES, bytes.length * 2));
        }
        return start;
    }

    public void writeByte(int value) {
        int at = claim(1);
        bytes[at] = (byte) value;
    }

    /** Writes the lowest {@code width} bytes of a value. */
    public void writeFixed(long value, int width) {
        int at = claim(width);
        Bytes.putLong(bytes, at, value);
    }

    /** Seven bits to a byte, the lowest first, of a value taken as unsigned. */
    public void writeVarLong(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            writeByte((int) rest | 0x80);
        }
        writeByte((int) rest);
    }

    public void write(byte[] source, int from, int to) {
        int at = claim(to - from);
        System.arraycopy(source, from, bytes, at, to - from);
    }
}
