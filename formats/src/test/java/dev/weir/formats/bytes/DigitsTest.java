package dev.weir.formats.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class DigitsTest {
    @Test
    void agreesWithJavaWhereverTheDigitsLieAndWhateverIsBesideThem() {
        Random random = new Random(1);
        int numbers = 0;
        for (int trial = 0; trial < 200_000; trial++) {
            byte[] text = new byte[random.nextInt(30)];
            for (int i = 0; i < text.length; i++) {
                text[i] = (byte) (random.nextInt(16) == 0 ? random.nextInt(256) : '0' + random.nextInt(10));
            }
            int from = random.nextInt(text.length + 1);
            int to = random.nextInt(from, text.length + 1);
            String slice = new String(text, from, to - from, ISO_8859_1);
            int digits = (int) slice.chars()
                    .takeWhile(digit -> digit >= '0' && digit <= '9')
                    .count();
            boolean isNumber = digits == slice.length() && digits >= 1 && digits <= 18;
            numbers += isNumber ? 1 : 0;

            assertThat(Digits.end(text, from, to)).as(slice).isEqualTo(from + digits);
            assertThat(Digits.value(text, from, to)).as(slice).isEqualTo(isNumber ? Long.parseLong(slice) : -1);
        }
        assertThat(numbers).isGreaterThan(50_000);
    }
}
