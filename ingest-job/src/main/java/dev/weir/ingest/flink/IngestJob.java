package dev.weir.ingest.flink;

import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ingest.read.ReadEvent;
import dev.weir.model.pipeline.EmbeddedFlink;
import dev.weir.model.pipeline.Pipeline;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.DetachedJobExecutionResult;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Builds the streaming job and runs it: on the cluster whose client called this program, or else on a Flink inside it. */
public final class IngestJob {
    private IngestJob() {}

    public static boolean isOnCluster() {
        return !StreamExecutionEnvironment.areExplicitEnvironmentsAllowed();
    }

    /**
     * Returns true when the job has finished: caught up, or asked to stop through its {@link RunMonitor}. Returns false
     * at once if it was submitted detached.
     */
    public static boolean run(JobSpec spec) {
        Pipeline pipeline = spec.pipeline();
        Map<String, String> options = new HashMap<>(restarts(spec));
        if (!isOnCluster()) {
            options.putAll(EmbeddedFlink.options(pipeline.parallelism()));
            options.putAll(pipeline.access().s3().forFlink());
        }
        options.putAll(pipeline.flink());
        options.put("execution.checkpointing.interval", spec.tick().toMillis() + "ms");
        options.put("parallelism.default", String.valueOf(pipeline.parallelism()));
        options.put("pipeline.object-reuse", "true");
        try {
            Configuration configuration = Configuration.fromMap(options);
            if (!isOnCluster() && pipeline.flink().values().stream().anyMatch(value -> value.matches("s3a?://.*"))) {
                FileSystem.initialize(configuration, PluginUtils.createPluginManagerFromRootFolder(configuration));
            }
            StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment(configuration);
            define(environment, spec);
            return !(environment.execute("weir ingest " + pipeline.name()) instanceof DetachedJobExecutionResult);
        } catch (Exception failure) {
            throw Failures.explain(failure);
        }
    }

    /** The operator ids are part of every savepoint, and must never change. */
    private static void define(StreamExecutionEnvironment environment, JobSpec spec) {
        environment
                .fromSource(
                        new LedgerSource(spec),
                        WatermarkStrategy.noWatermarks(),
                        "Kafka",
                        TypeInformation.of(ReadEvent.class))
                .uid("weir-source")
                .transform(
                        "write files", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO, new WriterOperator(spec))
                .uid("weir-writer")
                .global()
                .transform("commit", Types.VOID, new CommitterOperator(spec))
                .uid("weir-committer")
                .forceNonParallel();
    }

    /** A continuous job restarts for ever. One that runs until it has caught up gives up after a few attempts. */
    private static Map<String, String> restarts(JobSpec spec) {
        return Map.of(
                "restart-strategy.type", "exponential-delay",
                "restart-strategy.exponential-delay.max-backoff", "30s",
                "restart-strategy.exponential-delay.attempts-before-reset-backoff",
                        String.valueOf(spec.untilCaughtUp() ? 4 : Integer.MAX_VALUE));
    }
}
