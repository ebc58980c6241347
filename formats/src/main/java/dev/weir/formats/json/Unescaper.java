package dev.weir.formats.json;

import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.bytes.Utf8;
import java.util.stream.IntStream;

/** Turns the inside of a JSON string into the text that it stands for. */
final class Unescaper {
    private static final int UNICODE_LENGTH = 6;
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    /** What a backslash makes of each byte, or 0. */
    private static final byte[] MEANINGS = new byte[256];
    /** The value of each hexadecimal digit, and -1 for other bytes. */
    private static final int[] HEX =
            IntStream.range(0, 256).map(digit -> Character.digit(digit, 16)).toArray();

    static {
        String letters = "\"\\/bfnrt";
        letters.chars().forEach(letter -> MEANINGS[letter] = (byte) "\"\\/\b\f\n\r\t".charAt(letters.indexOf(letter)));
    }

    private byte[] text = new byte[0];
    private int length;

    /** The position of the first quote, backslash, control character or byte beyond ASCII, or else the end. */
    static int plainEnd(byte[] bytes, int from, int end) {
        for (int at = from; at < end; at += Long.BYTES) {
            long word = Bytes.paddedWord(bytes, at);
            long marks = delimiters(word) & HIGH_BITS;
            if (marks != 0) {
                return Math.min(end, at + (Long.numberOfTrailingZeros(marks) >>> 3));
            }
        }
        return end;
    }

    /** The length of the escape whose backslash is at {@code at}; 0 if it is not a valid one. */
    static int escapeLength(byte[] bytes, int at, int end) {
        return codeUnit(bytes, at, end) >= 0
                ? UNICODE_LENGTH
                : end - at >= 2 && MEANINGS[bytes[at + 1] & 0xFF] != 0 ? 2 : 0;
    }

    /** Good until the next call of {@link #read}. */
    byte[] text() {
        return text;
    }

    int length() {
        return length;
    }

    /** Reads up to the closing quote and returns where that is, or -1 if the string is malformed or holds half a surrogate pair. */
    int read(byte[] bytes, int from, int end) {
        // No text is longer than its spelling. Whole words are copied, and what was too much is overwritten.
        if (text.length < end - from + Long.BYTES) {
            text = new byte[2 * (end - from) + Long.BYTES];
        }
        byte[] out = text;
        int made = 0;
        int at = from;
        while (at < end) {
            long word = Bytes.paddedWord(bytes, at);
            Bytes.putLong(out, made, word);
            int literal = Long.numberOfTrailingZeros(~word & delimiters(word) & HIGH_BITS) / Byte.SIZE;
            made += literal;
            at += literal;
            if (literal == Long.BYTES || at >= end) {
                continue;
            }
            if (bytes[at] != '\\') {
                length = made;
                // An escape makes whole characters, so it can neither mend nor break those beside it.
                return bytes[at] == '"' && Utf8.isValid(out, 0, made) ? at : -1;
            }

            byte meaning = at + 1 < end ? MEANINGS[bytes[at + 1] & 0xFF] : 0;
            if (meaning != 0) {
                out[made++] = meaning;
                at += 2;
                continue;
            }
            int codePoint = codePoint(bytes, at, end);
            if (codePoint < 0) {
                return -1;
            }
            made = Utf8.encode(codePoint, out, made);
            at += UNICODE_LENGTH * Character.charCount(codePoint);
        }
        return -1;
    }

    /** Sets the high bit of each quote, backslash and control character, by a borrow into it, and of each byte beyond ASCII. A borrow may also mark later bytes, but never an earlier one. */
    private static long delimiters(long word) {
        // With this bit flipped, a quote comes directly after the control characters.
        return ((word ^ ONES * 2) - ONES * '!') | ((word ^ ONES * '\\') - ONES);
    }

    /** What the Unicode escape at {@code at}, or a surrogate pair of them, stands for; or else -1. */
    private static int codePoint(byte[] bytes, int at, int end) {
        int unit = codeUnit(bytes, at, end);
        if (unit < 0 || !Character.isSurrogate((char) unit)) {
            return unit;
        }
        char low = (char) codeUnit(bytes, at + UNICODE_LENGTH, end);
        return Character.isSurrogatePair((char) unit, low) ? Character.toCodePoint((char) unit, low) : -1;
    }

    /** The value of the Unicode escape at {@code at}, or -1 if there is none. */
    private static int codeUnit(byte[] bytes, int at, int end) {
        long word = Bytes.paddedWord(bytes, at);
        if (end - at < UNICODE_LENGTH || (char) word != ('u' << Byte.SIZE | '\\')) {
            return -1;
        }
        return Math.max(-1, hex(word >>> 16) << 12 | hex(word >>> 24) << 8 | hex(word >>> 32) << 4 | hex(word >>> 40));
    }

    private static int hex(long lowestByte) {
        return HEX[(int) lowestByte & 0xFF];
    }
}
