package dev.weir.ingest.insert;

import dev.weir.ingest.write.WriteResult;
import dev.weir.ledger.DataFile;
import java.util.List;

/**
 * The results of all writers between two checkpoints. It is stored in Flink's state.
 *
 * @param watermark the job's, at the second checkpoint
 * @param isFinal whether a bounded input ended with it
 */
public record Batch(String id, List<WriteResult> deliveries, long watermark, boolean isFinal) {
    List<DataFile> files() {
        return WriteResult.concat(deliveries, WriteResult::files);
    }

    List<DataFile> rejectFiles() {
        return WriteResult.concat(deliveries, WriteResult::rejectFiles);
    }

    /** False for a batch with no files that is not final. It can only seal, so it may safely be lost or repeated. */
    boolean mustBeRecorded() {
        return isFinal || !files().isEmpty() || !rejectFiles().isEmpty();
    }
}
