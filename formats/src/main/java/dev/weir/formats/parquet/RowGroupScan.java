package dev.weir.formats.parquet;

import dev.weir.formats.RowLineage;
import dev.weir.formats.StoredFile;
import dev.weir.formats.bytes.RunningHash;
import dev.weir.formats.vector.LongVector;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Decodes row groups of one schema, one after another, and keeps the hash of all that it has handed on. */
final class RowGroupScan {
    interface Pages {
        void accept(int column, Page page) throws IOException;

        /** Whether it has a use for the stored bytes of this column's plain pages. */
        default boolean takesStored(int column, CompressionCodecName codec) {
            return false;
        }
    }

    private final List<ColumnDescriptor> columns;
    private final Pages out;
    private final List<ColumnScan> scans = new ArrayList<>();
    private final List<ColumnHash> hashes = new ArrayList<>();
    private final List<RowFilter> filters = new ArrayList<>();

    /** Among the rows of all the row groups, counted from the first. */
    private final RoaringBitmap deleted = new RoaringBitmap();

    private final StoredPages pages = new StoredPages();
    private long rows;

    RowGroupScan(MessageType schema, Pages out) {
        this.columns = schema.getColumns();
        this.out = out;
        for (ColumnDescriptor column : columns) {
            int index = scans.size();
            hashes.add(new ColumnHash(column));
            filters.add(new RowFilter(column, deleted));
            scans.add(new ColumnScan(column, page -> handOn(index, page)));
        }
    }

    /**
     * @param lineage what the rows inherit, where the schema's lineage columns are NULL or are not stored
     * @param position of the row group's first row in its file
     */
    void read(SeekableByteChannel file, RowGroup rowGroup, @Nullable RowLineage lineage, long position)
            throws IOException {
        for (int i = 0; i < columns.size(); i++) {
            if (lineage != null && LineageColumn.of(columns.get(i)).isPresent()) {
                readLineage(file, rowGroup, i, lineage, position);
            } else {
                read(file, rowGroup, i, scans.get(i));
            }
        }
        rows += rowGroup.getNum_rows();
    }

    /** Leaves out some rows of the file that is read next, by their positions in it. */
    void leaveOut(RoaringBitmap positions) {
        if (!positions.isEmpty()) {
            Objects.checkIndex(rows + positions.last(), Integer.MAX_VALUE);
            deleted.or(RoaringBitmap.addOffset(positions, rows));
        }
    }

    void flush() throws IOException {
        for (ColumnScan scan : scans) {
            scan.flush();
        }
    }

    StoredFile.Content finish() throws IOException {
        flush();
        RunningHash whole = new RunningHash();
        hashes.forEach(hash -> hash.addTo(whole));
        return new StoredFile.Content(rows - deleted.getLongCardinality(), whole.value());
    }

    private void read(SeekableByteChannel file, RowGroup rowGroup, int column, ColumnScan scan) throws IOException {
        List<String> path = List.of(columns.get(column).getPath());
        ColumnMetaData chunk = rowGroup.getColumns().get(column).getMeta_data();
        if (rowGroup.getColumns().get(column).isSetFile_path()
                || !chunk.getPath_in_schema().equals(path)) {
            throw new IOException("column " + String.join(".", path) + " is not where its schema has it");
        }
        pages.open(file, chunk);
        long found = scan.read(pages, chunk.getNum_values(), () -> out.takesStored(column, pages.codec()));
        if (found != rowGroup.getNum_rows()) {
            throw new IOException(
                    "column " + String.join(".", path) + " has " + found + " of " + rowGroup.getNum_rows() + " rows");
        }
    }

    /** What is inherited differs from file to file, so no rows are held back for a later page. */
    private void readLineage(SeekableByteChannel file, RowGroup rowGroup, int column, RowLineage lineage, long position)
            throws IOException {
        LineageColumn kind = LineageColumn.of(columns.get(column)).orElseThrow();
        AtomicLong next = new AtomicLong(position);
        Shredder.Leaves filling = page -> handOn(column, kind.filled(page, lineage, next.getAndAdd(page.rows())));
        scans.get(column).flush();
        if (column < rowGroup.getColumnsSize()) {
            ColumnScan scan = new ColumnScan(columns.get(column), filling);
            read(file, rowGroup, column, scan);
            scan.flush();
            return;
        }
        for (long left = rowGroup.getNum_rows(); left > 0; left -= ColumnScan.PAGE_ROWS) {
            int nulls = (int) Math.min(left, ColumnScan.PAGE_ROWS);
            filling.accept(new Page(nulls, nulls, null, new int[nulls], new LongVector()));
        }
    }

    private void handOn(int column, Page read) throws IOException {
        Page page = filters.get(column).filter(read);
        if (page.rows() > 0) {
            hashes.get(column).add(page);
            out.accept(column, page);
        }
    }
}
