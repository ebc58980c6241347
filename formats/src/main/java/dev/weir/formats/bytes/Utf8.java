package dev.weir.formats.bytes;

import java.nio.ByteBuffer;
import java.util.Optional;

/** Checks UTF-8 without decoding it. Overlong forms and surrogates are invalid, as RFC 3629 has it. */
public final class Utf8 {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    public static boolean isValid(byte[] bytes, int from, int to) {
        return isAscii(bytes, from, to) || Utf8Automaton.accepts(bytes, from, to);
    }

    /** It does not stop early, since most text is ASCII and short. */
    public static boolean isAscii(byte[] bytes, int from, int to) {
        int last = to - Long.BYTES;
        long seen = last < from ? Bytes.shortWord(bytes, from, to - from) : Bytes.word(bytes, last);
        for (int at = from; at < last; at += Long.BYTES) {
            seen |= Bytes.word(bytes, at);
        }
        return (seen & HIGH_BITS) == 0;
    }

    /** How many bytes from {@code from} on are valid characters beyond ASCII; 0 if the first is not one. */
    public static int runLength(byte[] bytes, int from, int to) {
        int at = from;
        for (int length; at < to && (length = characterLength(bytes, at, to)) > 0; ) {
            at += length;
        }
        return at - from;
    }

    /** The position of the first byte that is not part of a valid character, or else {@code to}. */
    public static int firstInvalid(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            int length = bytes[at] >= 0 ? 1 : characterLength(bytes, at, to);
            if (length == 0) {
                break;
            }
            at += length;
        }
        return at;
    }

    /** Says so if a record is plainly UTF-16, as Windows writes it. */
    public static Optional<String> otherEncoding(byte[] bytes, int from, int to) {
        if (to - from < 4) {
            return Optional.empty();
        }
        boolean hasMark = ByteBuffer.wrap(bytes).getChar(from) == 0xFEFF
                || ByteBuffer.wrap(bytes).getChar(from) == 0xFFFE;
        boolean hasGaps = (bytes[from] == 0) != (bytes[from + 1] == 0)
                && (bytes[from] == 0) == (bytes[from + 2] == 0)
                && (bytes[from + 1] == 0) == (bytes[from + 3] == 0);
        return hasMark || hasGaps
                ? Optional.of("the record is UTF-16 text, and must be sent as UTF-8")
                : Optional.empty();
    }

    private static int characterLength(byte[] bytes, int at, int to) {
        int lead = bytes[at] & 0xFF;
        int length = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
        if (length == 0 || to - at < length) {
            return 0;
        }
        int second = bytes[at + 1] & 0xFF;
        int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        boolean valid = second >= least
                && second <= most
                && (length < 3 || isContinuation(bytes[at + 2]))
                && (length < 4 || isContinuation(bytes[at + 3]));
        return valid ? length : 0;
    }

    public static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }

    /** Returns the position after the character. There must be room for four bytes. */
    public static int encode(int codePoint, byte[] out, int from) {
        if (codePoint < 0x80) {
            out[from] = (byte) codePoint;
            return from + 1;
        }
        int length = codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
        // Six bits to a byte, as the longest form has them. A shorter one is the end of that, with its own first bits.
        int sixes =
                codePoint >> 18 | (codePoint >> 4 & 0x3F00) | (codePoint << 10 & 0x3F0000) | (codePoint & 0x3F) << 24;
        Bytes.putInt(out, from, sixes >>> (4 - length) * Byte.SIZE | 0x80808000 | (0xF00 >> length & 0xFF));
        return from + length;
    }
}
