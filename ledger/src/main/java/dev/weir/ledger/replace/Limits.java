package dev.weir.ledger.replace;

import static java.util.stream.Collectors.joining;

import dev.weir.model.partition.PartitionNames;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one run may begin. Replacements that are open are advanced regardless.
 *
 * @param partitions filters such as {@code dt=2026-01-*}, of which a partition must match one; none for all
 * @param deadline after which no merge begins
 * @param grace for the open replacements of those partitions, in place of the one that each began with
 */
public record Limits(List<String> partitions, long maxBytes, Instant deadline, @Nullable Duration grace) {
    public static final Limits NONE = new Limits(List.of(), Long.MAX_VALUE, Instant.MAX, null);

    /** @param own the grace period that the partition's replacement began with */
    public Duration graceOf(String partition, Duration own) {
        return grace != null && admits(partition) ? grace : own;
    }

    /** Each level of a filter must match a level of the partition, as the path spells it or as the value is. */
    public boolean admits(String partition) {
        List<String> levels = new ArrayList<>(List.of(partition.split("/")));
        List<String> values = PartitionNames.values(partition);
        IntStream.range(0, values.size())
                .forEach(i -> levels.add(levels.get(i).split("=", 2)[0] + "=" + values.get(i)));
        return partitions.isEmpty()
                || partitions.stream().anyMatch(filter -> Stream.of(filter.split("/(?=\\w+=)"))
                        .allMatch(level -> levels.stream().anyMatch(glob(level))));
    }

    private static Predicate<String> glob(String text) {
        return Pattern.compile(
                        Stream.of(text.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")))
                .asMatchPredicate();
    }
}
