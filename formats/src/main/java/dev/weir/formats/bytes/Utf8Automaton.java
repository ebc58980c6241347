package dev.weir.formats.bytes;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells valid UTF-8 from invalid with no branch on the text, which in mixed scripts would often be guessed wrong. A
 * byte's entry in the table holds the next state for every state, six bits each, so a step is one load and one shift.
 */
final class Utf8Automaton {
    private static final int STATE_BITS = 6;

    /** What must come next: a byte in this range, and after it so many more of a character. */
    private enum State {
        BETWEEN(0, 0, 0),
        LAST(0x80, 0xBF, 0),
        TWO_MORE(0x80, 0xBF, 1),
        THREE_MORE(0x80, 0xBF, 2),
        AFTER_E0(0xA0, 0xBF, 1),
        AFTER_ED(0x80, 0x9F, 1),
        AFTER_F0(0x90, 0xBF, 2),
        AFTER_F4(0x80, 0x8F, 2),
        INVALID(1, 0, 0);

        private final int least;
        private final int most;
        private final int following;

        State(int least, int most, int following) {
            this.least = least;
            this.most = most;
            this.following = following;
        }

        State after(int next) {
            if (this != BETWEEN) {
                return next < least || next > most
                        ? INVALID
                        : List.of(BETWEEN, LAST, TWO_MORE).get(following);
            }
            return switch (next) {
                case 0xE0 -> AFTER_E0;
                case 0xED -> AFTER_ED;
                case 0xF0 -> AFTER_F0;
                case 0xF4 -> AFTER_F4;
                default ->
                    next < 0x80
                            ? BETWEEN
                            : next < 0xC2 || next > 0xF4
                                    ? INVALID
                                    : next < 0xE0 ? LAST : next < 0xF0 ? TWO_MORE : THREE_MORE;
            };
        }
    }

    private static final long[] STEPS =
            IntStream.range(0, 256).mapToLong(Utf8Automaton::steps).toArray();

    private Utf8Automaton() {}

    static boolean accepts(byte[] bytes, int from, int to) {
        long state = 0;
        for (int at = from; at < to; at++) {
            state = STEPS[bytes[at] & 0xFF] >>> state; // a shift heeds only the lowest six bits of its distance
        }
        return state % (1 << STATE_BITS) == 0;
    }

    private static long steps(int next) {
        List<State> states = List.of(State.values());
        return states.stream()
                .mapToLong(state ->
                        (long) states.indexOf(state.after(next)) * STATE_BITS << states.indexOf(state) * STATE_BITS)
                .sum();
    }
}
