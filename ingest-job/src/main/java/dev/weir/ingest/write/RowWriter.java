package dev.weir.ingest.write;

import dev.weir.formats.Rejection;
import dev.weir.formats.vector.StructVector;
import dev.weir.ledger.DataFile;
import dev.weir.ledger.table.Table;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes one table's rows into staged files, by partition.
 *
 * <p>A row's partition is known only once it is decoded. While rows keep going to one partition they are decoded
 * straight into its batch; a row that turns out to belong elsewhere is moved.
 */
public final class RowWriter {
    private final Router router;
    private final StagedFiles files;
    private final StructVector spare;
    private final Map<Router.Route, OpenPartition> partitions = new LinkedHashMap<>();
    private Router.@Nullable Route lastRoute;
    private @Nullable OpenPartition lastPartition;
    private boolean isInStreak;

    public RowWriter(Table table, long epoch, MemoryBudget budget) {
        TableSpec spec = table.spec();
        List<Column> columns = Field.columns(spec.batchFields());
        this.router = new Router(spec);
        this.files = new StagedFiles(
                table, epoch, budget, spec.storedAs(), table.layout().rowWriters(), columns);
        this.spare = StructVector.of(columns);
    }

    /** Where to append the next row, whose fields are {@link TableSpec#batchFields}. Then call {@link #place}. */
    public StructVector batch() {
        return isInStreak && lastPartition != null ? lastPartition.batch() : spare;
    }

    /**
     * Finds the partition of the last row of that batch, and leaves the row there.
     *
     * @param bytes roughly the heap that it takes
     * @throws Rejection if it can be in none, in which case it is dropped
     */
    public void place(StructVector batch, int bytes, long kafkaMillis, long nowMillis) throws IOException, Rejection {
        int row = batch.size() - 1;
        Router.Route route;
        try {
            route = router.route(batch, row, kafkaMillis, nowMillis);
        } catch (Rejection rejection) {
            batch.truncate(row);
            throw rejection;
        }
        isInStreak = route.equals(lastRoute);
        OpenPartition partition = isInStreak && lastPartition != null ? lastPartition : switchTo(route);
        if (partition.batch() != batch) {
            partition.batch().appendFrom(batch, row);
            batch.truncate(row);
        }
        partition.usedAt(nowMillis);
        partition.rowAdded(bytes);
    }

    /** Drops the last row of that batch, and says whether {@link #progressMillis} is now the row's. */
    boolean pass(StructVector batch, long kafkaMillis, long nowMillis) {
        files.filled().add(batch);
        try {
            return router.observe(batch, batch.size() - 1, kafkaMillis, nowMillis) != Router.NO_TIME;
        } catch (Rejection hasNoTime) {
            return false;
        } finally {
            batch.truncate(batch.size() - 1);
        }
    }

    void roll(long begunBeforeMillis, long usedBeforeMillis) throws IOException {
        for (OpenPartition partition : partitions.values()) {
            partition.roll(begunBeforeMillis, usedBeforeMillis);
        }
    }

    /** How far the row just placed shows its Kafka partition to have come. */
    long progressMillis() {
        return router.progressMillis();
    }

    /** Closes all files, and returns those that were written since the last call. */
    public List<DataFile> finish() throws IOException {
        List<DataFile> closed = new ArrayList<>();
        for (OpenPartition partition : partitions.values()) {
            closed.addAll(partition.finish());
        }
        forget();
        return closed;
    }

    Set<String> takeFilledColumns() {
        return files.filled().take();
    }

    /** Deletes the files that were written since {@link #finish}. */
    public void discard() {
        partitions.values().forEach(OpenPartition::discard);
        forget();
    }

    private OpenPartition switchTo(Router.Route route) {
        lastRoute = route;
        lastPartition =
                partitions.computeIfAbsent(route, key -> new OpenPartition(files, route.partition(), route.period()));
        return lastPartition;
    }

    private void forget() {
        partitions.clear();
        router.forget();
        lastRoute = null;
        lastPartition = null;
    }
}
