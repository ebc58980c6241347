package dev.weir.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EscapesTest {
    @Test
    void everyCharacterIsReadFromItsEscape() {
        Decoding table = new Decoding("{}", "s STRING");
        for (int first = 0; first <= Character.MAX_CODE_POINT; first += first < 0x11000 ? 0x100 : 0xFF00) {
            String text = IntStream.range(first, first + 0x100)
                    .filter(point ->
                            Character.getType(point) != Character.SURROGATE && point <= Character.MAX_CODE_POINT)
                    .mapToObj(Character::toString)
                    .collect(joining());
            assertThat(table.of(text.chars().mapToObj("\\u%04x"::formatted).collect(joining("", "{\"s\":\"", "\"}"))))
                    .isEqualTo("[" + text + "]");
        }
    }
}
