package dev.weir.sql.connector;

import static java.util.Objects.requireNonNull;

import dev.weir.catalog.Catalog;
import dev.weir.ingest.insert.CommitterState;
import dev.weir.ingest.insert.InsertCommitter;
import dev.weir.ingest.write.WriteResult;
import dev.weir.ledger.table.EndOfRun;
import dev.weir.ledger.table.Table;
import dev.weir.model.WeirException;
import dev.weir.storage.Json;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Runs an {@link InsertCommitter}, and keeps what it saves in Flink's state, as JSON. */
final class CommitterOperator extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<byte[], Void>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    enum Input {
        /** It ends only when it is drained, which completes no partition. */
        UNBOUNDED,
        BOUNDED,
        /** Bounded, and without checkpoints. */
        BATCH
    }

    private final Sink sink;
    private final long epoch;
    private final Input input;
    private transient @Nullable Catalog catalog;
    private transient @Nullable InsertCommitter committer;
    private transient @Nullable ListState<byte[]> state;
    private transient long watermark;
    private transient boolean isFinalDue;

    CommitterOperator(Sink sink, long epoch, Input input) {
        this.epoch = epoch;
        this.sink = sink;
        this.input = input;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("weir-saved", BytePrimitiveArraySerializer.INSTANCE));
        Optional<byte[]> restored =
                StreamSupport.stream(state.get().spliterator(), false).findAny();
        watermark = Long.MIN_VALUE;
        catalog = sink.connect();
        Table table = sink.table(catalog);
        attempt(() -> committer = new InsertCommitter(
                table,
                sink.run(),
                epoch,
                sink.terms(getUserCodeClassloader()),
                restored.map(saved -> Json.parse(saved, CommitterState.class, "The checkpoint")),
                InstantSource.system()));
    }

    @Override
    public void processElement(StreamRecord<byte[]> element) {
        requireNonNull(committer).accept(Json.parse(element.getValue(), WriteResult.class, "A writer's result"));
    }

    @Override
    public void processWatermark(Watermark mark) {
        if (mark.getTimestamp() != Long.MAX_VALUE) {
            watermark = mark.getTimestamp();
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        requireNonNull(state)
                .update(List.of(Json.write(
                        requireNonNull(committer).snapshot(context.getCheckpointId(), watermark, isFinalDue))));
        isFinalDue = false;
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        attempt(() -> requireNonNull(committer).complete(checkpoint));
    }

    @Override
    public void endInput() throws IOException {
        isFinalDue = input == Input.BOUNDED;
        if (input == Input.BATCH) {
            attempt(requireNonNull(committer)::completeRun);
        }
    }

    @Override
    public void close() throws Exception {
        Optional.ofNullable(catalog).ifPresent(Catalog::close);
        super.close();
    }

    /** A refusal would only come again, so it ends the job. */
    private static void attempt(FailableRunnable<IOException> step) throws IOException {
        try {
            step.run();
        } catch (WeirException failure) {
            throw failure instanceof EndOfRun || failure.kind() != WeirException.Kind.UNAVAILABLE
                    ? new SuppressRestartsException(failure)
                    : failure;
        }
    }
}
