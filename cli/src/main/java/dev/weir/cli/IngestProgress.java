package dev.weir.cli;

import dev.weir.ingest.job.RunMonitor;
import dev.weir.model.Words;
import java.util.OptionalLong;

/** The text of the streaming job's progress line. */
final class IngestProgress {
    private final RunMonitor monitor;
    private long lastRows;
    private long lastNanos = System.nanoTime();

    IngestProgress(RunMonitor monitor) {
        this.monitor = monitor;
    }

    /** The line for now, with the rate since the last one. */
    String next() {
        long rows = monitor.decodedRows();
        long nanos = System.nanoTime();
        long rate = Math.round((rows - lastRows) * 1e9 / Math.max(1, nanos - lastNanos));
        lastRows = rows;
        lastNanos = nanos;
        OptionalLong lag = monitor.lag();
        return Words.number(rate) + " rows/s | lag " + (lag.isPresent() ? Words.number(lag.getAsLong()) : "unknown")
                + " | last commit " + monitor.lastCommit().map(Words::ago).orElse("not yet")
                + " | " + Words.count(monitor.committed().rejects(), "reject");
    }
}
