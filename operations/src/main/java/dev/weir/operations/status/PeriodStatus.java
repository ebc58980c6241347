package dev.weir.operations.status;

import dev.weir.ledger.Seal;
import java.time.Instant;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * One period of a table, such as an hour.
 *
 * @param name its time keys, as the path spells them
 * @param revision 0 while it is open
 * @param waitsFor null once it is sealed and marked, and its rows are there
 * @param isDamaged whether it was sealed, and has since lost what {@code waitsFor} says
 */
public record PeriodStatus(
        String name,
        LocalDateTime period,
        Instant end,
        long rows,
        int revision,
        @Nullable Instant sealedAt,
        Seal.@Nullable By sealedBy,
        @Nullable Instant changedAt,
        @Nullable String waitsFor,
        boolean isDamaged) {}
