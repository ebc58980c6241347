package dev.weir.ledger;

import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/** One start of the job. It keeps its id through the restarts that Flink makes. */
public record Run(String id, Instant startedAt) implements Serializable {
    public static Run startingAt(Instant now) {
        return new Run(UUID.randomUUID().toString(), now);
    }

    @Override
    public String toString() {
        return "run " + id + ", started at " + startedAt.truncatedTo(ChronoUnit.SECONDS);
    }
}
