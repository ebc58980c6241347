package dev.weir.formats.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExtremesTest {
    @Test
    void theyAreThoseOfTheUnsignedOrderHoweverMuchTheValuesShare() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            byte[] stem = new byte[random.nextInt(30)];
            random.nextBytes(stem);
            BytesVector values = new BytesVector();
            for (int row = random.nextInt(6); row >= 0; row--) {
                byte[] value = Arrays.copyOf(stem, Math.max(0, stem.length + random.nextInt(-3, 12)));
                if (value.length > 0 && random.nextBoolean()) {
                    value[random.nextInt(value.length)] = (byte) random.nextInt();
                }
                values.append(value);
            }
            int[] rows = IntStream.range(0, values.size())
                    .filter(row -> row == values.size() - 1 || random.nextInt(4) > 0)
                    .toArray();

            Extremes extremes = Extremes.of(values, rows, rows.length, false);

            assertThat(rows).contains(extremes.least(), extremes.greatest());
            assertThat(Arrays.stream(rows))
                    .as("round %d", round)
                    .allMatch(row -> values.compare(extremes.least(), row) <= 0
                            && values.compare(row, extremes.greatest()) <= 0);
        }
    }
}
