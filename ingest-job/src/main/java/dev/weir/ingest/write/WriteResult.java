package dev.weir.ingest.write;

import dev.weir.ledger.DataFile;
import dev.weir.ledger.Range;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a writer sends the committer at a checkpoint: a table's closed, unpublished files and the offsets they cover.
 *
 * @param emptyColumns those that are NULL in all of its rows; null where that is not tracked
 */
public record WriteResult(
        String table,
        long epoch,
        List<Range> ranges,
        List<DataFile> files,
        List<DataFile> rejectFiles,
        Map<String, Long> unknownKeys,
        Map<String, Long> rejectReasons,
        @Nullable List<String> emptyColumns) {
    /** Joins one list of each result. */
    public static <T> List<T> concat(List<WriteResult> results, Function<WriteResult, List<T>> part) {
        return results.stream().map(part).flatMap(List::stream).toList();
    }

    /** Adds up one map of counts of each result. */
    public static Map<String, Long> sum(List<WriteResult> results, Function<WriteResult, Map<String, Long>> part) {
        Map<String, Long> totals = new TreeMap<>();
        results.forEach(result -> part.apply(result).forEach((name, count) -> totals.merge(name, count, Long::sum)));
        return totals;
    }

    WriteResult withEmptyColumns(List<String> columns) {
        return new WriteResult(table, epoch, ranges, files, rejectFiles, unknownKeys, rejectReasons, columns);
    }
}
