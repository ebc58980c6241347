package dev.weir.formats.datum;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.bytes.Utf8;

/** Reads the numbers and runs of bytes that Avro and Protobuf are made of, and never past its end. */
public final class BinaryInput {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private final String format;
    private byte[] bytes = new byte[0];
    private int at;
    private int end;

    /** @param format for messages */
    public BinaryInput(String format) {
        this.format = format;
    }

    public void start(byte[] record, int from, int to) {
        bytes = record;
        moveTo(from, to);
    }

    public void moveTo(int from, int to) {
        at = from;
        end = to;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int position() {
        return at;
    }

    public int end() {
        return end;
    }

    public boolean isAtEnd() {
        return at == end;
    }

    /** Seven bits to a byte, the lowest first. */
    public long varint(int maxBytes) throws Rejection {
        if (at < end && bytes[at] >= 0) {
            return bytes[at++];
        }
        return longVarint(maxBytes);
    }

    /** One of up to eight bytes is read with no loop, which would mostly guess its end wrong. */
    private long longVarint(int maxBytes) throws Rejection {
        long word = Bytes.paddedWord(bytes, at);
        long lasts = ~word & HIGH_BITS;
        int length = Long.numberOfTrailingZeros(lasts) / Byte.SIZE + 1;
        if (lasts == 0 || length > Math.min(maxBytes, end - at)) {
            return varintByBytes(maxBytes);
        }
        at += length;
        long sevens = word & (lasts ^ lasts - 1) & ~HIGH_BITS;
        long fourteens = (sevens & 0x007F007F007F007FL) | (sevens & 0x7F007F007F007F00L) >>> 1;
        long halves = (fourteens & 0x00003FFF00003FFFL) | (fourteens & 0x3FFF00003FFF0000L) >>> 2;
        return (halves & 0x0FFFFFFFL) | (halves & 0x0FFFFFFF00000000L) >>> 4;
    }

    private long varintByBytes(int maxBytes) throws Rejection {
        long value = 0;
        for (int shift = 0; shift < 7 * maxBytes; shift += 7) {
            if (at == end) {
                throw cutOff();
            }
            byte next = bytes[at++];
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                // Only one bit is left for it, and readers disagree on what any other means.
                if (shift == Long.SIZE - 1 && next != 1) {
                    throw malformed("a number's tenth byte is not 1");
                }
                return value;
            }
        }
        throw malformed("a number has over " + maxBytes + " bytes");
    }

    /** Takes the next byte if it is this one. */
    public boolean accept(int expected) {
        boolean found = at < end && bytes[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Takes the next few bytes if they are these, the first lowest. */
    boolean accept(long expected, int length) {
        boolean found =
                length <= end - at && (Bytes.paddedWord(bytes, at) & (1L << Byte.SIZE * length) - 1) == expected;
        at += found ? length : 0;
        return found;
    }

    /** Little-endian. */
    public long fixed(int width) throws Rejection {
        int from = skip(width);
        long word = Bytes.paddedWord(bytes, from);
        return width == Long.BYTES ? word : word & (1L << Byte.SIZE * width) - 1;
    }

    /** Passes so many bytes, and returns where they begin. */
    public int skip(long length) throws Rejection {
        if (length < 0 || length > end - at) {
            throw cutOff();
        }
        at += (int) length;
        return at - (int) length;
    }

    public void addText(int from, int to, Datum datum) throws Rejection {
        if (!Utf8.isValid(bytes, from, to)) {
            throw malformed("a string is not UTF-8");
        }
        datum.add(Datum.Kind.TEXT, bytes, from, to);
    }

    public Rejection malformed(String problem) {
        return Rejection.ofRecord("bad " + format + ": " + problem);
    }

    private Rejection cutOff() {
        return malformed("the record ends too soon, or states a length that it does not have");
    }
}
