package dev.weir.ingest.flink;

import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ingest.kafka.KafkaClients;
import dev.weir.ingest.read.Fetcher;
import dev.weir.ingest.read.ReadEvent;
import dev.weir.model.pipeline.KafkaSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;

/** Runs a {@link Fetcher} on the task's thread, emitting a poll's worth of a Kafka partition as one element. */
final class FetchingReader implements SourceReader<ReadEvent, LedgerSource.Nothing> {
    private static final long LAG_EVERY_NANOS = Duration.ofMillis(250).toNanos();

    private final SourceReaderContext context;
    private final Fetcher fetcher;
    private final RunMonitor monitor;
    /** The tables that were halted at each checkpoint that has not completed. */
    private final NavigableMap<Long, Map<String, Long>> haltedAt = new TreeMap<>();

    private CompletableFuture<Void> instructed = new CompletableFuture<>();
    private int instructions;
    private int caughtUpWith;
    private long lagMeasuredAt = System.nanoTime();
    private boolean isEnded;

    FetchingReader(JobSpec spec, SourceReaderContext context) {
        KafkaSettings kafka = spec.pipeline().kafka();
        this.context = context;
        this.fetcher = new Fetcher(() -> KafkaClients.consumer(kafka));
        this.monitor = RunMonitor.of(spec.run());
    }

    @Override
    public void start() {}

    @Override
    public InputStatus pollNext(ReaderOutput<ReadEvent> output) {
        if (isEnded) {
            return InputStatus.END_OF_INPUT;
        }
        List<ReadEvent> events;
        try {
            events = fetcher.poll();
        } catch (RuntimeException failure) {
            throw Failures.toFlink(monitor, failure);
        }
        events.forEach(output::collect);
        boolean isUnassigned = fetcher.isUnassigned();
        if (isUnassigned || System.nanoTime() - lagMeasuredAt > LAG_EVERY_NANOS) {
            lagMeasuredAt = System.nanoTime();
            monitor.lagging(context.getIndexOfSubtask(), fetcher.lag());
        }
        if (!isUnassigned) {
            return InputStatus.MORE_AVAILABLE;
        }
        if (caughtUpWith < instructions && fetcher.isCaughtUp()) {
            caughtUpWith = instructions;
            context.sendSourceEventToCoordinator(new Events.CaughtUp(instructions));
        }
        if (instructed.isDone()) {
            instructed = new CompletableFuture<>();
        }
        return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return instructed;
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof Events.Follow follow) {
            fetcher.follow(follow.instruction());
            instructions++;
            instructed.complete(null);
        }
    }

    @Override
    public void notifyNoMoreSplits() {
        isEnded = true;
        instructed.complete(null);
    }

    @Override
    public void addSplits(List<LedgerSource.Nothing> splits) {}

    @Override
    public List<LedgerSource.Nothing> snapshotState(long checkpoint) {
        haltedAt.put(checkpoint, fetcher.halted());
        return List.of();
    }

    /** The committer commits before its own snapshot, so by now it has handled all that was read before the halt. */
    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        haltedAt.getOrDefault(checkpoint, Map.of())
                .forEach((table, epoch) -> context.sendSourceEventToCoordinator(new Events.Halted(table, epoch)));
        haltedAt.headMap(checkpoint, true).clear();
    }

    @Override
    public void close() {
        fetcher.close();
    }
}
