package dev.weir.operations.doctor;

import java.util.Locale;

/** One thing that was checked. Where it is not well, the message says what to do. */
public record Diagnosis(Level level, String subject, String message) {
    public enum Level {
        OK,
        WARN,
        FAIL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
