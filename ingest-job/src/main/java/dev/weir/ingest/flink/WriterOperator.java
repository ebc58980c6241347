package dev.weir.ingest.flink;

import static java.util.Objects.requireNonNull;

import dev.weir.catalog.Catalog;
import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ingest.read.ReadEvent;
import dev.weir.ingest.write.MemoryBudget;
import dev.weir.ingest.write.WriteResult;
import dev.weir.ingest.write.Writers;
import dev.weir.storage.Json;
import java.time.InstantSource;
import java.util.List;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Runs {@link Writers} in the source's chain, and sends their results ahead of each barrier, as JSON. */
final class WriterOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<ReadEvent, byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final JobSpec spec;
    private transient @Nullable Writers writers;
    private transient @Nullable RunMonitor monitor;
    private transient @Nullable Catalog catalog;
    private transient boolean isEnded;

    WriterOperator(JobSpec spec) {
        this.spec = spec;
        setChainingStrategy(ChainingStrategy.ALWAYS);
    }

    @Override
    public void open() {
        int slots = getRuntimeContext()
                .getTaskManagerRuntimeInfo()
                .getConfiguration()
                .get(TaskManagerOptions.NUM_TASK_SLOTS);

        catalog = Catalog.of(spec.pipeline());
        writers = new Writers(spec.tables(catalog), spec.tick(), MemoryBudget.ofHeap(slots), InstantSource.system());
        monitor = RunMonitor.of(spec.run());
    }

    @Override
    public void processElement(StreamRecord<ReadEvent> element) {
        RunMonitor watcher = requireNonNull(monitor);
        Failures.reporting(
                watcher, () -> watcher.decoded(requireNonNull(writers).accept(element.getValue())));
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        if (!isEnded) {
            Failures.reporting(
                    requireNonNull(monitor), () -> send(requireNonNull(writers).prepareDueCommits(checkpoint)));
        }
    }

    @Override
    public void endInput() {
        isEnded = true;
        Failures.reporting(
                requireNonNull(monitor), () -> send(requireNonNull(writers).prepareAllCommits()));
    }

    @Override
    public void close() throws Exception {
        if (writers != null) {
            writers.close();
        }
        if (catalog != null) {
            catalog.close();
        }
        super.close();
    }

    private void send(List<WriteResult> results) {
        results.forEach(result -> output.collect(new StreamRecord<>(Json.write(result))));
    }
}
