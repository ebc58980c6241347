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
        int made = 0;
        int at = from;
        while (at < end) {
            long word = Bytes.paddedWord(bytes, at);
            Bytes.putLong(text, made, word);
            int literal = Long.numberOfTrailingZeros(~word & delimiters(word) & HIGH_BITS) / Byte.SIZE;
            made += literal;
            at += literal;
            if (literal < Long.BYTES && at < end) {
                length = made;
                if (bytes[at] == '"') {
                    // An escape makes whole characters, so it can neither mend nor break those beside it.
                    return Utf8.isValid(text, 0, length) ? at : -1;
                }
                int spelled = bytes[at] == '\\' ? escape(bytes, at, end) : 0;
                if (spelled == 0) {
                    return -1;
                }
                at += spelled;
                made = length;
            }
        }
        return -1;
    }

    /** Sets the high bit of each quote, backslash and control character, by a borrow into it, and of each byte beyond ASCII. A borrow may also mark later bytes, but never an earlier one. */
    private static long delimiters(long word) {
        // With this bit flipped, a quote comes directly after the control characters.
        return ((word ^ ONES * 2) - ONES * '!') | ((word ^ ONES * '\\') - ONES);
    }

    /** Appends what an escape, or a surrogate pair of them, stands for, and returns its length; 0 if it stands for nothing. */
    private int escape(byte[] bytes, int at, int end) {
        if (end - at >= 2 && MEANINGS[bytes[at + 1] & 0xFF] != 0) {
            text[length++] = MEANINGS[bytes[at + 1] & 0xFF];
            return 2;
        }
        int codePoint = codeUnit(bytes, at, end);
        if (Character.isSurrogate((char) codePoint)) {
            char low = (char) codeUnit(bytes, at + UNICODE_LENGTH, end);
            codePoint = Character.isSurrogatePair((char) codePoint, low)
                    ? Character.toCodePoint((char) codePoint, low)
                    : -1;
        }
        if (codePoint < 0) {
            return 0;
        }
        length = Utf8.encode(codePoint, text, length);
        return UNICODE_LENGTH * Character.charCount(codePoint);
    }

    /** The value of the Unicode escape at {@code at}, or -1 if there is none. */
    private static int codeUnit(byte[] bytes, int at, int end) {
        if (end - at < UNICODE_LENGTH || bytes[at] != '\\' || bytes[at + 1] != 'u') {
            return -1;
        }
        int value = 0;
        for (int i = at + 2; i < at + UNICODE_LENGTH; i++) {
            value = value << 4 | HEX[bytes[i] & 0xFF];
        }
        return Math.max(value, -1);
    }
}
