package dev.weir.ledger;

import java.time.LocalDateTime;
import java.util.Locale;

/** The judgement that a period is complete. */
public record Seal(LocalDateTime period, By by) {
    public enum By {
        /** Every Kafka partition has rows from after the period. */
        DATA,
        /** At least one Kafka partition was fully read and silent instead. */
        IDLENESS,
        /** A SQL job's watermark has passed the partition's time. */
        WATERMARK,
        /** A SQL job's delay has passed on the clock, which vouches for no row still to come. */
        PROCESS_TIME,
        /** A SQL job's bounded input has ended. */
        END;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
