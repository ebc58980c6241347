package dev.weir.formats.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class Utf8Test {
    /** The bytes at which the rules change. */
    private static final byte[] EDGES = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    @Test
    void agreesWithJavaOnEveryFourBytesAtTheEdges() {
        CharsetDecoder java = UTF_8.newDecoder();
        int valid = 0;
        for (int number = 0; number < Math.pow(EDGES.length, 4); number++) {
            // After some ASCII, and before a byte that is outside the slice.
            byte[] text = "a".repeat(number % 11 + 5).getBytes(UTF_8);
            int end = text.length - 1;
            text[end] = (byte) 0x80;
            for (int i = 1, rest = number; i <= 4; i++, rest /= EDGES.length) {
                text[end - i] = EDGES[rest % EDGES.length];
            }
            ByteBuffer in = ByteBuffer.wrap(text, 0, end);
            boolean isValid =
                    !java.reset().decode(in, CharBuffer.allocate(end), true).isError();
            valid += isValid ? 1 : 0;

            assertThat(Utf8.isValid(text, 0, end)).as("sequence %d", number).isEqualTo(isValid);
            assertThat(Utf8.firstInvalid(text, 0, end))
                    .as("sequence %d", number)
                    .isEqualTo(in.position());
        }
        assertThat(valid).isGreaterThan(1000);
    }
}
