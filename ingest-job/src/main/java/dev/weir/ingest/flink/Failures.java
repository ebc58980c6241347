package dev.weir.ingest.flink;

import dev.weir.ingest.job.RunMonitor;
import dev.weir.ledger.table.EndOfRun;
import dev.weir.model.WeirException;
import java.io.IOException;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;

/** Reports a failure to the user, and decides whether Flink restarts the job after it. */
final class Failures {
    private static final String JOB = "the job";

    private Failures() {}

    /** Runs a step of an operator. If it fails, the job restarts from the ledger or, for {@link EndOfRun}, ends. */
    static void reporting(RunMonitor monitor, FailableRunnable<IOException> step) {
        try {
            step.run();
        } catch (IOException | RuntimeException failure) {
            throw toFlink(monitor, failure);
        }
    }

    static RuntimeException toFlink(RunMonitor monitor, Throwable failure) {
        if (ExceptionUtils.findThrowable(failure, EndOfRun.class).isPresent()) {
            return new SuppressRestartsException(failure);
        }
        // Flink cancels a task by interrupting it, which is a consequence of some failure and not one to report.
        if (!Thread.currentThread().isInterrupted()) {
            monitor.trouble(
                    JOB,
                    "The job starts again from its last commit. "
                            + explain(failure).getMessage());
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
    }

    static void recovered(RunMonitor monitor) {
        monitor.recovered(JOB, "The job is running again.");
    }

    /** The message for the user within whatever Flink has wrapped around it. */
    static WeirException explain(Throwable failure) {
        return ExceptionUtils.findThrowableSerializedAware(
                        failure, WeirException.class, Failures.class.getClassLoader())
                .orElseGet(() ->
                        WeirException.unavailable("It failed with: " + WeirException.rootMessage(failure), failure));
    }
}
