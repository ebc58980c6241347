package dev.weir.sql.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.weir.ingest.flink.IngestJob;
import dev.weir.model.WeirException;
import dev.weir.sql.script.Explanation;
import dev.weir.sql.script.Statement;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginManager;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.operations.CompileAndExecutePlanOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.command.ExecutePlanOperation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one script. As in Flink's own client, a streaming INSERT does not hold up the statements after it. */
public final class Runner {
    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

    private final Launch launch;
    private final Jobs jobs = new Jobs();
    private final Set<String> checkpointNames = new HashSet<>();
    private final boolean isEmbedded = !IngestJob.isOnCluster();
    private @Nullable PluginManager plugins;
    private @Nullable WeirException failure;

    public Runner(Launch launch) {
        this.launch = launch;
    }

    /** Returns when every job has ended, or at once on a cluster to which they were submitted detached. */
    public void run() throws IOException {
        Session session = new Session(launch);
        for (Statement statement : launch.script().statements()) {
            if (jobs.isStopping()) {
                fail(stoppedAt(statement));
                break;
            }
            attempt(statement, WeirException.Kind.USAGE, () -> execute(session, statement));
        }
        if (isEmbedded
                || StreamExecutionEnvironment.getExecutionEnvironment()
                        .getConfiguration()
                        .get(DeploymentOptions.ATTACHED)) {
            jobs.all().forEach(this::finish);
        }
        if (failure != null) {
            throw jobs.firstFailed()
                    .map(job -> explain(job.statement(), job.failure(), WeirException.Kind.UNAVAILABLE))
                    .orElse(failure);
        }
    }

    /** Stops the jobs so that they can be resumed. It may be called from any thread. */
    public void stop() {
        jobs.stop();
    }

    private void execute(Session session, Statement statement) throws IOException {
        if (statement.setting().isPresent()) {
            session.options()
                    .setString(
                            statement.setting().get().getKey(),
                            statement.setting().get().getValue());
        } else if (statement.resetting().isPresent()) {
            session.reset(statement.resetting().get());
        } else if (statement.is("RESET")) {
            session.reset();
        } else if (statement.is("SET")) {
            new TreeMap<>(ConfigurationUtils.hideSensitiveValues(
                            session.options().toMap()))
                    .forEach((key, value) ->
                            System.out.println(launch.script().masked("'" + key + "' = '" + value + "'")));
        } else {
            if (isEmbedded) {
                plugins = requireNonNullElseGet(
                        plugins, () -> PluginUtils.createPluginManagerFromRootFolder(session.options()));
                FileSystem.initialize(session.options(), plugins);
            }
            TableEnvironmentInternal tables = session.environment();
            for (Operation operation : tables.getParser().parse(statement.text())) {
                if (operation instanceof QueryOperation) {
                    query(tables, operation, statement);
                } else {
                    change(session, tables, operation, statement);
                }
            }
        }
    }

    private void query(TableEnvironmentInternal tables, Operation operation, Statement statement) {
        // Rows would otherwise wait for a checkpoint, and after a restart be printed again.
        tables.getConfig().set("execution.checkpointing.mode", "AT_LEAST_ONCE").set("restart-strategy.type", "none");
        TableResult result = tables.executeInternal(operation);
        Job job = jobs.add(new Job(statement, result.getJobClient().orElseThrow(), Optional.empty()));
        attempt(statement, WeirException.Kind.UNAVAILABLE, () -> job.print(result));
    }

    private void change(Session session, TableEnvironmentInternal tables, Operation operation, Statement statement)
            throws IOException {
        Optional<Checkpoints> checkpoints =
                isEmbedded && !session.isBatch() ? checkpointsOf(session, operation) : Optional.empty();
        if (checkpoints.isPresent()) {
            resume(checkpoints.get(), statement).forEach(tables.getConfig()::set);
        }
        tables.getConfig().set(TableConfigOptions.TABLE_DML_SYNC, false);
        TableResult result = tables.executeInternal(operation);
        if (result.getJobClient().isPresent()) {
            Job job = jobs.add(new Job(statement, result.getJobClient().get(), checkpoints));
            if (session.isBatch() || session.options().get(TableConfigOptions.TABLE_DML_SYNC)) {
                finish(job);
                if (job.isStopped() && checkpoints.isEmpty()) {
                    fail(stoppedAt(statement));
                }
            }
        } else if (result.getResultKind() == ResultKind.SUCCESS_WITH_CONTENT) {
            result.print();
        }
    }

    private Map<String, String> resume(Checkpoints checkpoints, Statement statement) throws IOException {
        if (launch.isFresh()) {
            checkpoints.delete();
        }
        for (Checkpoints earlier : checkpoints.forerunners(checkpointNames)) {
            if (!launch.isFresh()) {
                throw WeirException.usage(
                        earlier.directory()
                                + " holds the state of a job that wrote some of these tables, which this one cannot resume. To start without state, use --fresh.");
            }
            earlier.delete();
        }
        Map<String, String> options = checkpoints.options();
        Optional.ofNullable(options.get(StateRecoveryOptions.SAVEPOINT_PATH.key()))
                .ifPresent(path -> System.err.println("Line " + statement.line() + " resumes from " + path + "."));
        return options;
    }

    private Optional<Checkpoints> checkpointsOf(Session session, Operation operation) {
        List<? extends Operation> inserts =
                operation instanceof StatementSetOperation set ? set.getOperations() : List.of(operation);
        if (!(inserts.get(0) instanceof ModifyOperation
                || operation instanceof ExecutePlanOperation
                || operation instanceof CompileAndExecutePlanOperation)) {
            return Optional.empty();
        }
        List<String> tables = inserts.stream()
                .map(insert -> insert instanceof SinkModifyOperation sink
                        ? sink.getContextResolvedTable()
                                .getIdentifier()
                                .toObjectPath()
                                .getFullName()
                                .replace("default_database", "default")
                        : "plan")
                .toList();
        return Optional.ofNullable(launch.checkpoints())
                .or(() -> Optional.ofNullable(launch.file()).map(file -> session.options()
                        .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                        .map(shared -> shared + "/" + file.getFileName())
                        .orElse(file.toAbsolutePath() + ".checkpoints")))
                .map(root -> Checkpoints.of(root, tables, checkpointNames));
    }

    private void finish(Job job) {
        attempt(job.statement(), WeirException.Kind.UNAVAILABLE, job::finish);
    }

    private void attempt(Statement statement, WeirException.Kind usualKind, FailableRunnable<IOException> step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | LinkageError thrown) {
            LOG.error("{} failed: {}", statement, launch.script().masked(ExceptionUtils.getStackTrace(thrown)));
            fail(explain(statement, thrown, usualKind));
        }
    }

    private void fail(WeirException reason) {
        failure = requireNonNullElse(failure, reason);
        jobs.stop();
    }

    private WeirException stoppedAt(Statement statement) {
        return WeirException.unavailable(
                launch.script().name() + ":" + statement.line() + ": stopped before this had finished.", null);
    }

    private WeirException explain(Statement statement, Throwable thrown, WeirException.Kind usualKind) {
        return Explanation.of(launch.script(), statement, thrown, usualKind);
    }
}
