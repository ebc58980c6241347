package dev.weir.ingest.write;

import dev.weir.formats.Rejection;
import dev.weir.formats.vector.StructVector;
import dev.weir.ledger.Range;
import dev.weir.ledger.table.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Decodes each of a table's Kafka records, and writes it as a row or as a reject, or skips it. */
public final class RecordWriter {
    public enum Fate {
        ROW,
        REJECT,
        SKIP,
        /** Dropped by {@code where}. It counts as a skip, but its event time advances sealing as a row's does. */
        FILTERED
    }

    private final RowReader reader;
    private final RowWriter rows;
    private final RejectWriter rejects;

    public RecordWriter(Table table, long epoch, MemoryBudget budget) {
        this.reader = new RowReader(table.spec());
        this.rows = new RowWriter(table, epoch, budget);
        this.rejects = new RejectWriter(table, epoch, budget);
    }

    /** @param day the partition of the rejects table to use if it is rejected */
    public Fate write(ConsumerRecord<ByteBuffer, ByteBuffer> record, long nowMillis, LocalDate day) throws IOException {
        try {
            StructVector batch = rows.batch();
            RowReader.Result result = reader.read(record, batch);
            if (result == RowReader.Result.SKIP) {
                return Fate.SKIP;
            }
            if (result == RowReader.Result.FILTERED) {
                return rows.dropLastRow(batch, record.timestamp(), nowMillis) ? Fate.FILTERED : Fate.SKIP;
            }
            rows.routeLastRow(batch, reader.rowBytes(), record.timestamp(), nowMillis);
            return Fate.ROW;
        } catch (Rejection rejection) {
            rejects.write(record, rejection.reason(), day);
            return Fate.REJECT;
        }
    }

    long progressMillis() {
        return rows.progressMillis();
    }

    /** Closes the files of the records since the last call. */
    public WriteResult prepareCommit(String name, long epoch, List<Range> ranges) throws IOException {
        return new WriteResult(
                name,
                epoch,
                ranges,
                rows.finish(),
                rejects.finish(),
                reader.takeUnknownKeys(),
                rejects.takeReasons(),
                null);
    }

    /**
     * The columns, stored or not, that had a value since the last call. Call it after {@link #prepareCommit}, since
     * rows are looked at only as they are written out. A record that {@code where} drops counts too, as it shows that
     * the column's key is spelled correctly.
     */
    public Set<String> takeFilledColumns() {
        return rows.takeFilledColumns();
    }

    public void discard() {
        rows.discard();
        rejects.discard();
    }
}
