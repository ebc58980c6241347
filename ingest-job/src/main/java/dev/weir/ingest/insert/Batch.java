package dev.weir.ingest.insert;

import static java.util.stream.Collectors.toMap;

import dev.weir.ingest.write.WriteResult;
import dev.weir.ledger.DataFile;
import java.util.List;
import java.util.Map;

/**
 * What all writers staged between two checkpoints.
 *
 * @param watermark that had passed them by then
 * @param isFinal whether a bounded input ended with it
 */
public record Batch(String id, List<WriteResult> deliveries, long watermark, boolean isFinal) {
    List<DataFile> files() {
        return deliveries.stream()
                .flatMap(delivery -> delivery.files().stream())
                .toList();
    }

    List<DataFile> rejectFiles() {
        return deliveries.stream()
                .flatMap(delivery -> delivery.rejectFiles().stream())
                .toList();
    }

    Map<String, Long> rejectReasons() {
        return deliveries.stream()
                .flatMap(delivery -> delivery.rejectReasons().entrySet().stream())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
    }

    /** Whether the ledger must name it. One that can only seal may be lost or come twice. */
    boolean matters() {
        return isFinal || !files().isEmpty() || !rejectFiles().isEmpty();
    }
}
