package dev.weir.formats.parquet;

import dev.weir.formats.FileMetrics;
import dev.weir.formats.bytes.SnappyBudget;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;

/** A Parquet file being written: pages gather in column chunks, and leave a row group at a time. */
final class ParquetFile {
    static final long ROW_GROUP_BYTES = 128L << 20;

    private final MessageType schema;
    private final Scratch scratch;
    private final Set<List<String>> bloomFilters;
    private final ParquetFileWriter file;
    private final MetricsCollector collector;
    private final SnappyBudget budget = new SnappyBudget();
    private List<ColumnChunk> chunks = List.of();

    private long writtenBytes;

    /** @param bloomFilters the paths of the columns that get one */
    ParquetFile(OutputStream out, MessageType schema, Scratch scratch, Set<List<String>> bloomFilters)
            throws IOException {
        this.bloomFilters = bloomFilters;
        this.schema = schema;
        this.scratch = scratch;
        this.collector = new MetricsCollector(schema);
        this.file = new ParquetFileWriter(
                new StreamOutputFile(out),
                schema,
                ParquetFileWriter.Mode.CREATE,
                ROW_GROUP_BYTES,
                0,
                null,
                ParquetProperties.builder().build());
        file.start();
    }

    /** The chunks of the open row group, in the schema's order. Add the same rows to each. */
    List<ColumnChunk> chunks() {
        if (chunks.isEmpty()) {
            chunks = schema.getColumns().stream()
                    .map(column -> new ColumnChunk(
                            column,
                            scratch,
                            budget,
                            collector.range(column),
                            bloomFilters.contains(List.of(column.getPath()))))
                    .toList();
        }
        return chunks;
    }

    /** About what the open row group will take in the file. */
    long rowGroupBytes() {
        return chunks.stream().mapToLong(ColumnChunk::fileBytes).sum();
    }

    void endRowGroup(long rows) throws IOException {
        if (rows > 0) {
            file.startBlock(rows);
            for (ColumnChunk chunk : chunks) {
                chunk.writeTo(file);
            }
            file.endBlock();
        }
        chunks = List.of();
        writtenBytes = file.getPos();
    }

    long fileBytes() {
        return writtenBytes + rowGroupBytes();
    }

    long bufferedBytes() {
        return chunks.stream().mapToLong(ColumnChunk::allocatedBytes).sum();
    }

    /** Follows the end of the last row group. */
    void finish(Map<String, String> metadata) throws IOException {
        file.end(metadata);
    }

    /** Those of the finished file, if its columns have field ids. */
    Optional<FileMetrics> metrics() {
        return collector.metrics(file.getFooter().getBlocks());
    }
}
