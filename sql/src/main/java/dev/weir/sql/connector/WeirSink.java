package dev.weir.sql.connector;

import dev.weir.model.WeirException;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/**
 * Puts the writers and the one committer behind a query.
 *
 * @param epoch under which the writers name their files
 */
record WeirSink(Sink sink, long epoch) implements DynamicTableSink, SupportsPartitioning {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        if (!requested.containsOnly(RowKind.INSERT)) {
            throw WeirException.usage(
                    "Table " + sink.name()
                            + " is append-only, and this query updates or deletes its rows. Group by a window (TUMBLE, HOP or SESSION), or run it with SET 'execution.runtime-mode' = 'batch', or write to upsert-kafka or jdbc with a primary key.");
        }
        return ChangelogMode.insertOnly();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
        boolean isBatch = context.isBounded();
        return new DataStreamSinkProvider() {
            @Override
            public DataStreamSink<?> consumeDataStream(ProviderContext provider, DataStream<RowData> rows) {
                return consume(rows, isBatch);
            }
        };
    }

    /** The planner puts these values in each row. */
    @Override
    public void applyStaticPartition(Map<String, String> partition) {}

    @Override
    public DynamicTableSink copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "Weir";
    }

    /** The operator ids are part of every savepoint, and must never change. */
    private DataStreamSink<?> consume(DataStream<RowData> rows, boolean isBatch) {
        CheckpointConfig checkpoints = rows.getExecutionEnvironment().getCheckpointConfig();
        if (!isBatch
                && (!checkpoints.isCheckpointingEnabled()
                        || checkpoints.isUnalignedCheckpointsEnabled()
                        || !rows.getExecutionEnvironment()
                                .getConfiguration()
                                .get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH)
                        || checkpoints.getCheckpointingConsistencyMode() != CheckpointingMode.EXACTLY_ONCE)) {
            throw WeirException.usage(
                    "Table " + sink.name()
                            + " has each row once only with checkpoints that are on, aligned and EXACTLY_ONCE, and go on after tasks finish. Remove the options that say otherwise.");
        }
        boolean isBounded = rows.getTransformation().getTransitivePredecessors().stream()
                .allMatch(step ->
                        !(step instanceof WithBoundedness source) || source.getBoundedness() == Boundedness.BOUNDED);
        CommitterOperator.Input input = isBatch
                ? CommitterOperator.Input.BATCH
                : isBounded ? CommitterOperator.Input.BOUNDED : CommitterOperator.Input.UNBOUNDED;
        return rows.transform(
                        "write " + sink.name(),
                        PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                        new WriterOperator(sink, epoch))
                .uid("weir-writer-" + sink.name())
                .setParallelism(sink.options()
                        .getOptional(FileSystemConnectorOptions.SINK_PARALLELISM)
                        .orElse(rows.getParallelism()))
                .global()
                .transform("commit " + sink.name(), Types.VOID, new CommitterOperator(sink, epoch, input))
                .uid("weir-committer-" + sink.name())
                .forceNonParallel()
                .sinkTo(new DiscardingSink<>())
                .name("end")
                .uid("weir-end-" + sink.name())
                .setParallelism(1);
    }
}
