package dev.weir.formats.parquet;

import dev.weir.formats.FileMetrics;
import dev.weir.formats.Indexing;
import dev.weir.formats.StoredFile;
import dev.weir.formats.UnmergeableException;
import dev.weir.model.schema.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.roaringbitmap.RoaringBitmap;

/** A Parquet file being made of others of one kind. */
final class ParquetMerge implements StoredFile.Merge {
    /** Row groups are smaller in a file that is sorted or has bloom filters, as a query then skips all but a few. */
    private static final long INDEXED_ROW_GROUP_BYTES = 32L << 20;

    private static final long INDEXED_ROW_GROUP_ROWS = 1 << 20;
    private static final int ROWS_PER_LOOK_AT_THE_SIZE = 64;

    private final MessageType schema;
    private final StoredSchema storedSchema;
    private final Indexing indexing;
    private final FooterStream stream;
    private final ParquetFile file;
    private final RowGroupScan scan;
    private final ParquetRows singleRows;
    private long rows;

    ParquetMerge(
            OutputStream out, MessageType schema, StoredSchema storedSchema, Compression compression, Indexing indexing)
            throws IOException {
        this.schema = schema;
        this.storedSchema = storedSchema;
        this.indexing = indexing;
        this.stream = new FooterStream(out);
        this.file = new ParquetFile(stream, schema, new Scratch(compression), indexing.bloomFilters());
        this.scan = new RowGroupScan(schema, new RowGroupScan.Pages() {
            @Override
            public void accept(int column, Page page) throws IOException {
                file.chunks().get(column).add(page);
            }

            @Override
            public boolean takesStored(int column, CompressionCodecName codec) {
                return file.chunks().get(column).takesStored(codec);
            }
        });
        this.singleRows = new ParquetRows(schema, file);
    }

    @Override
    public void add(StoredFile source, RoaringBitmap deleted) throws IOException {
        StoredParquet from = (StoredParquet) source;
        scan.leaveOut(deleted);
        long position = 0;
        for (RowGroup next : from.rowGroups()) {
            if (next.getColumns().stream()
                    .anyMatch(chunk -> chunk.getMeta_data().getKey_value_metadataSize() > 0)) {
                throw new UnmergeableException("its column chunks have key-value metadata of their own");
            }
            long bytes = next.getColumns().stream()
                    .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
                    .sum();
            // Parquet declares an order only within each row group.
            if (!indexing.order().isEmpty() || !hasRoomFor(bytes, next.getNum_rows())) {
                endRowGroup();
            }
            from.read(next, position, scan);
            rows += next.getNum_rows() - deleted.rangeCardinality(position, position + next.getNum_rows());
            position += next.getNum_rows();
        }
    }

    @Override
    public void addRow(ByteBuffer row) throws IOException {
        if (rows % ROWS_PER_LOOK_AT_THE_SIZE == 0 && !hasRoomFor(0, 1)) {
            endRowGroup();
        }
        singleRows.add(row);
        rows++;
    }

    @Override
    public StoredFile.Content finish() throws IOException {
        endRowGroup();
        stream.holdBack();
        file.finish(Map.of());
        stream.finish(footer -> {
            storedSchema.applyTo(footer);
            ParquetIndexes.declare(indexing.order(), schema, footer);
        });
        return scan.finish();
    }

    @Override
    public Optional<FileMetrics> metrics() {
        return file.metrics();
    }

    private boolean hasRoomFor(long bytes, long moreRows) {
        return indexing.equals(Indexing.NONE)
                ? file.rowGroupBytes() + bytes <= ParquetFile.ROW_GROUP_BYTES
                : file.rowGroupBytes() + bytes <= INDEXED_ROW_GROUP_BYTES && rows + moreRows <= INDEXED_ROW_GROUP_ROWS;
    }

    private void endRowGroup() throws IOException {
        scan.flush();
        singleRows.flush();
        file.endRowGroup(rows);
        rows = 0;
    }
}
