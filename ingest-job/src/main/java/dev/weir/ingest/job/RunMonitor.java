package dev.weir.ingest.job;

import dev.weir.ledger.Run;
import dev.weir.model.Counts;
import dev.weir.model.schema.TableName;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a run's progress and problems to a terminal in the same process, and that terminal's request to stop. Nothing
 * that is stored depends on it. A task in another process gets a monitor that nobody watches.
 */
public final class RunMonitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunMonitor.class);
    private static final Map<String, RunMonitor> WATCHED = new ConcurrentHashMap<>();

    private final String runId;
    private final Consumer<String> notices;
    private final LongAdder rows = new LongAdder();
    private final Map<Integer, Long> lagByReader = new ConcurrentHashMap<>();
    private final Map<String, Counts> committed = new ConcurrentHashMap<>();
    private final Map<String, String> troubles = new ConcurrentHashMap<>();
    private volatile @Nullable Instant lastCommit;
    private volatile boolean stopRequested;

    private RunMonitor(String runId, Consumer<String> notices) {
        this.runId = runId;
        this.notices = notices;
    }

    /** Begins to watch a run. {@code notices} is told, from any thread, when a trouble begins or ends. */
    public static RunMonitor watch(Run run, Consumer<String> notices) {
        RunMonitor monitor = new RunMonitor(run.id(), notices);
        WATCHED.put(run.id(), monitor);
        return monitor;
    }

    public static RunMonitor of(Run run) {
        return WATCHED.getOrDefault(run.id(), new RunMonitor(run.id(), notice -> {}));
    }

    public void decoded(long count) {
        rows.add(count);
    }

    /** Rows decoded so far, committed or not. */
    public long decodedRows() {
        return rows.sum();
    }

    public void lagging(int reader, long offsets) {
        lagByReader.put(reader, offsets);
    }

    /** Offsets not yet read; nothing until a reader has heard from Kafka. */
    public OptionalLong lag() {
        return lagByReader.values().stream().mapToLong(Long::longValue).reduce(Long::sum);
    }

    /** @param ofRun all that the run has committed to the table */
    public void committed(TableName table, Counts ofRun, Instant time) {
        committed.put(table.toString(), ofRun);
        lastCommit = time;
    }

    public Counts committed() {
        return committed.values().stream().reduce(Counts.NONE, Counts::plus);
    }

    public Optional<Instant> lastCommit() {
        return Optional.ofNullable(lastCommit);
    }

    /** Reports a trouble with a table or a server, unless it is the one last reported for that subject. */
    public void trouble(String subject, String message) {
        if (!message.equals(troubles.put(subject, message))) {
            LOG.warn("{}", message);
            notices.accept(message);
        }
    }

    /** Ends a subject's trouble, and says so if there was one. */
    public void recovered(String subject, String message) {
        if (troubles.remove(subject) != null) {
            LOG.info("{}", message);
            notices.accept(message);
        }
    }

    public Optional<String> troubleWith(String subject) {
        return Optional.ofNullable(troubles.get(subject));
    }

    /** Asks the run to commit what it has read and finish. */
    public void requestStop() {
        stopRequested = true;
    }

    public boolean isStopRequested() {
        return stopRequested;
    }

    @Override
    public void close() {
        WATCHED.remove(runId);
    }
}
