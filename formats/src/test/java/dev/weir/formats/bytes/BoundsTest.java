package dev.weir.formats.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BoundsTest {
    /** The lowest and highest of each length in UTF-8, and those beside the surrogates. */
    private static final int[] EDGES = {
        0, 'a', 0x7F, 0x80, 0xFF, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF
    };

    @Test
    void theBoundsOfTextAreShortTextOnEitherSideOfIt() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            int[] codePoints = random.ints(Bounds.MAX_BYTES + 1, 0, EDGES.length)
                    .map(index -> EDGES[index])
                    .toArray();
            String text = new String(codePoints, 0, codePoints.length);
            byte[] bytes = ("before" + text).getBytes(UTF_8);

            byte[] lower = Bounds.lower(bytes, 6, bytes.length);
            byte[] upper = Bounds.upper(bytes, 6, bytes.length);

            assertEnclose(lower, text.getBytes(UTF_8), upper);
            assertThat(text).startsWith(new String(lower, UTF_8));
            assertThat(new String(upper, UTF_8).getBytes(UTF_8)).isEqualTo(upper);
            assertThat(new String(upper, UTF_8).compareTo(text))
                    .as("in UTF-16, as Hive compares")
                    .isPositive();
        }
    }

    @Test
    void theBoundsOfAnyBytesEncloseThem() {
        Random random = new Random(2);
        byte[] bytes = new byte[Bounds.MAX_BYTES + 1];
        for (int round = 0; round < 500; round++) {
            random.nextBytes(bytes);
            Arrays.fill(bytes, 100 + random.nextInt(4000), bytes.length, (byte) (round % 2 == 0 ? 0xFF : 0x80));
            assertEnclose(Bounds.lower(bytes, 0, bytes.length), bytes, Bounds.upper(bytes, 0, bytes.length));
        }
    }

    @Test
    void aShortValueIsItsOwnBoundAndSoIsOneThatNothingShorterExceeds() {
        byte[] highest = new byte[2 * Bounds.MAX_BYTES];
        Arrays.fill(highest, (byte) 0xFF);
        byte[] fits = new byte[Bounds.MAX_BYTES];

        assertThat(Bounds.upper(highest, 0, highest.length)).isEqualTo(highest);
        assertThat(Bounds.lower(fits, 0, fits.length)).isEqualTo(fits);
        assertThat(Bounds.upper(fits, 0, fits.length)).isEqualTo(fits);
    }

    private static void assertEnclose(byte[] lower, byte[] value, byte[] upper) {
        assertThat(Arrays.compareUnsigned(lower, value)).isNegative();
        assertThat(Arrays.compareUnsigned(upper, value)).isPositive();
        assertThat(Math.max(lower.length, upper.length)).isLessThanOrEqualTo(Bounds.MAX_BYTES);
    }
}
