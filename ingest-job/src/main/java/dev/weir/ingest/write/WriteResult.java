package dev.weir.ingest.write;

import dev.weir.ledger.DataFile;
import dev.weir.ledger.Range;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One writer's work on one table since its last delivery: closed files in staging, and the offsets that made them.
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
    public WriteResult(
            String table,
            long epoch,
            List<Range> ranges,
            List<DataFile> files,
            List<DataFile> rejectFiles,
            Map<String, Long> unknownKeys,
            Map<String, Long> rejectReasons) {
        this(table, epoch, ranges, files, rejectFiles, unknownKeys, rejectReasons, null);
    }

    WriteResult withEmptyColumns(List<String> columns) {
        return new WriteResult(table, epoch, ranges, files, rejectFiles, unknownKeys, rejectReasons, columns);
    }
}
