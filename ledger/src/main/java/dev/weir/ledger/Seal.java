package dev.weir.ledger;

import java.time.LocalDateTime;
import java.util.Locale;

/** The decision that a period is complete, with the evidence for it. */
public record Seal(LocalDateTime period, By by) {
    public enum By {
        /** Every Kafka partition has rows from after the period. */
        DATA,
        /** At least one Kafka partition had no such rows, but was fully read and idle. */
        IDLENESS,
        /** A SQL job's watermark has passed the partition's time. */
        WATERMARK,
        /** A SQL job's delay has passed on the clock. More rows may still come. */
        PROCESS_TIME,
        /** A SQL job's bounded input has ended. */
        END;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
