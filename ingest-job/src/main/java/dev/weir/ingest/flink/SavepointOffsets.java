package dev.weir.ingest.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.OperatorStateHandle;

/**
 * Reads where the Kafka sources of another Flink job stood at a savepoint. That job's consumer group does not tell: it
 * may stop before its last offsets are committed.
 */
public final class SavepointOffsets {
    private static final String SPLITS = "SourceReaderState";

    private final SortedMap<KafkaPartition, Long> offsets = new TreeMap<>();

    private SavepointOffsets() {}

    /** The next offset to read in each Kafka partition of which the job has a position. */
    public static SortedMap<KafkaPartition, Long> read(Path savepoint) throws IOException {
        Path directory = Files.isDirectory(savepoint)
                ? savepoint
                : savepoint.toAbsolutePath().resolveSibling("");
        if (!Files.exists(directory.resolve("_metadata"))) {
            throw WeirException.usage(savepoint + " is not a savepoint on this disk. Copy its whole directory here.");
        }
        SavepointOffsets found = new SavepointOffsets();
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(Files.newInputStream(directory.resolve("_metadata"))))) {
            for (OperatorState operator : Checkpoints.loadCheckpointMetadata(
                            in,
                            SavepointOffsets.class.getClassLoader(),
                            directory.toAbsolutePath().toString())
                    .getOperatorStates()) {
                for (OperatorSubtaskState subtask : operator.getStates()) {
                    for (OperatorStateHandle state : subtask.getManagedOperatorState()) {
                        found.readSplits(state);
                    }
                }
            }
        }
        if (found.offsets.isEmpty()) {
            throw WeirException.data(
                    savepoint + " holds no offsets of a KafkaSource, or was written with snapshot compression.");
        }
        return found.offsets;
    }

    private void readSplits(OperatorStateHandle state) throws IOException {
        OperatorStateHandle.StateMetaInfo splits =
                state.getStateNameToPartitionOffsets().get(SPLITS);
        for (long position : splits == null ? new long[0] : splits.getOffsets()) {
            try (org.apache.flink.core.fs.FSDataInputStream stream = state.openInputStream()) {
                stream.seek(position);
                DataInputStream in = new DataInputStream(stream);
                readSplit(ByteBuffer.wrap(in.readNBytes(Math.max(0, in.readInt()))));
            }
        }
    }

    /** Kafka's split is a version, a length, the topic, the partition, and two offsets. Other sources' do not fit that. */
    private void readSplit(ByteBuffer split) {
        int fixedBytes = 3 * Integer.BYTES + Short.BYTES + 2 * Long.BYTES;
        if (split.remaining() <= fixedBytes || split.getShort(2 * Integer.BYTES) != split.remaining() - fixedBytes) {
            return;
        }
        byte[] topic = new byte[split.remaining() - fixedBytes];
        split.position(2 * Integer.BYTES + Short.BYTES).get(topic);
        KafkaPartition partition = new KafkaPartition(new String(topic, UTF_8), split.getInt());
        long offset = split.getLong();
        Long other = offset < 0 ? null : offsets.put(partition, offset);
        if (other != null && other != offset) {
            throw WeirException.data("Two sources of the job read " + partition + ", and stand at " + other + " and "
                    + offset + ". State `start.offsets` by hand.");
        }
    }
}
