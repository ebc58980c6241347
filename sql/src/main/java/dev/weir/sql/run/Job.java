package dev.weir.sql.run;

import dev.weir.model.WeirException;
import dev.weir.sql.script.Statement;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.api.TableResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that a statement has started. */
final class Job {
    private static final Logger LOG = LoggerFactory.getLogger(Job.class);

    private final Statement statement;
    private final JobClient client;
    private final Optional<Checkpoints> checkpoints;
    private final CompletableFuture<?> end;
    private volatile boolean isStopped;

    Job(Statement statement, JobClient client, Optional<Checkpoints> checkpoints) {
        this.statement = statement;
        this.client = client;
        this.checkpoints = checkpoints;
        this.end = client.getJobExecutionResult();
    }

    Statement statement() {
        return statement;
    }

    CompletableFuture<?> end() {
        return end;
    }

    /** Prints a query's rows until it ends or is stopped. */
    void print(TableResult result) {
        try {
            result.print();
        } catch (RuntimeException ended) {
            if (!isStopped) {
                throw ended;
            }
        } finally {
            // Flink cancels a query once its rows are read, which is no failure.
            isStopped = true;
        }
    }

    boolean isStopped() {
        return isStopped;
    }

    /** Why it ended, once it has failed. */
    Throwable failure() {
        return end.handle((result, failure) -> failure).join();
    }

    /** Waits for its end. One that has read all its input has nothing to resume. */
    void finish() throws IOException {
        try {
            end.join();
        } catch (CompletionException ended) {
            if (!isStopped) {
                throw ended;
            }
        }
        if (!isStopped && checkpoints.isPresent()) {
            checkpoints.get().delete();
        }
    }

    /** Commits what it has read, by a savepoint. Failing that it is cancelled, and resumes from its last checkpoint. */
    void stop() {
        if (end.isDone()) {
            return;
        }
        isStopped = true;
        try {
            if (checkpoints.isPresent()) {
                client.stopWithSavepoint(false, checkpoints.get().directory().toString(), SavepointFormatType.NATIVE)
                        .join();
                return;
            }
        } catch (CompletionException | IllegalStateException failure) {
            LOG.warn(
                    "Cancelling {}, which could not take a savepoint: {}",
                    statement,
                    WeirException.rootMessage(failure));
        }
        if (!end.isDone()) {
            client.cancel().exceptionally(ended -> null).join();
        }
    }
}
