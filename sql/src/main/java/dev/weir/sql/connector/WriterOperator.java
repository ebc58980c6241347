package dev.weir.sql.connector;

import static java.util.Objects.requireNonNull;

import dev.weir.catalog.Catalog;
import dev.weir.formats.Rejection;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.StructVector;
import dev.weir.ingest.expression.Appender;
import dev.weir.ingest.expression.RowAppender;
import dev.weir.ingest.write.InsertWriter;
import dev.weir.ingest.write.SharedHeap;
import dev.weir.ledger.table.Table;
import dev.weir.model.pipeline.Field;
import dev.weir.storage.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.jspecify.annotations.Nullable;

/** Runs an {@link InsertWriter}, and sends its delivery ahead of each barrier, as JSON. */
final class WriterOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<RowData, byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final Sink sink;
    private final long epoch;
    private transient @Nullable Catalog catalog;
    private transient @Nullable SharedHeap heap;
    private transient @Nullable InsertWriter writer;
    private transient @Nullable Appender appender;
    private transient boolean isEnded;

    WriterOperator(Sink sink, long epoch) {
        this.epoch = epoch;
        this.sink = sink;
        setChainingStrategy(ChainingStrategy.ALWAYS);
    }

    @Override
    public void open() throws IOException {
        catalog = sink.connect();
        Table table = sink.table(catalog);
        int slots = getRuntimeContext()
                .getTaskManagerRuntimeInfo()
                .getConfiguration()
                .get(TaskManagerOptions.NUM_TASK_SLOTS);
        heap = new SharedHeap(slots);
        writer = new InsertWriter(table, epoch, heap.budget());
        appender = new RowAppender(
                Field.columns(table.spec().batchFields()), sink.row(), new Scalars(sink.zone(), sink.format()));
        scheduleRoll(System.currentTimeMillis());
    }

    @Override
    public void processElement(StreamRecord<RowData> element) throws IOException {
        RowData row = element.getValue();
        requireNonNull(writer)
                .write(
                        new InsertWriter.Row() {
                            @Override
                            public void appendTo(StructVector batch) throws Rejection {
                                requireNonNull(appender).appendValue(row, batch);
                            }

                            @Override
                            public String text() {
                                return DataStructureConverters.getConverter(DataTypes.of(sink.row()))
                                        .toExternal(row)
                                        .toString();
                            }
                        },
                        System.currentTimeMillis());
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws IOException {
        if (!isEnded) {
            output.collect(new StreamRecord<>(Json.write(requireNonNull(writer).prepareCommit())));
        }
    }

    @Override
    public void endInput() throws IOException {
        prepareSnapshotPreBarrier(Long.MAX_VALUE);
        isEnded = true;
    }

    @Override
    public void close() throws Exception {
        Optional.ofNullable(heap).ifPresent(SharedHeap::close);
        Optional.ofNullable(writer).ifPresent(InsertWriter::discard);
        Optional.ofNullable(catalog).ifPresent(Catalog::close);
        super.close();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a timer's failure fails the task
    private void scheduleRoll(long nowMillis) {
        getProcessingTimeService()
                .registerTimer(
                        nowMillis + millis(FileSystemConnectorOptions.SINK_ROLLING_POLICY_CHECK_INTERVAL), time -> {
                            requireNonNull(writer)
                                    .roll(
                                            time
                                                    - millis(
                                                            FileSystemConnectorOptions
                                                                    .SINK_ROLLING_POLICY_ROLLOVER_INTERVAL),
                                            time
                                                    - millis(
                                                            FileSystemConnectorOptions
                                                                    .SINK_ROLLING_POLICY_INACTIVITY_INTERVAL));
                            scheduleRoll(System.currentTimeMillis());
                        });
    }

    private long millis(ConfigOption<Duration> option) {
        return sink.options().get(option).toMillis();
    }
}
