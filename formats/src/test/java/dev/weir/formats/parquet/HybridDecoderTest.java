package dev.weir.formats.parquet;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HybridDecoderTest {
    @ParameterizedTest
    @ValueSource(ints = {-127, -15, 33})
    @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aDamagedWidthIsRefused(int bitWidth) {
        for (byte header : new byte[] {0, 3}) {
            byte[] page = new byte[100];
            page[0] = header;
            assertThatThrownBy(() -> HybridDecoder.decode(page, 0, page.length, bitWidth, new int[8], 8))
                    .hasMessageContaining(bitWidth + " bits");
        }
    }
}
