package dev.weir.formats.parquet;

import dev.weir.formats.StoredFile;
import dev.weir.formats.bytes.RunningHash;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.schema.MessageType;

/** Decodes row groups of one schema, one after another, and keeps the hash of all that it has handed on. */
final class RowGroupScan {
    interface Pages {
        void accept(int column, Page page) throws IOException;
    }

    private final List<ColumnDescriptor> columns;
    private final List<ColumnScan> scans = new ArrayList<>();
    private final List<ColumnHash> hashes = new ArrayList<>();
    private final StoredPages pages = new StoredPages();
    private long rows;

    RowGroupScan(MessageType schema, Pages out) {
        columns = schema.getColumns();
        for (ColumnDescriptor column : columns) {
            int index = scans.size();
            ColumnHash hash = new ColumnHash(column);
            hashes.add(hash);
            scans.add(new ColumnScan(column, page -> {
                hash.add(page);
                out.accept(index, page);
            }));
        }
    }

    void read(SeekableByteChannel file, RowGroup rowGroup) throws IOException {
        for (int i = 0; i < columns.size(); i++) {
            List<String> path = List.of(columns.get(i).getPath());
            ColumnMetaData chunk = rowGroup.getColumns().get(i).getMeta_data();
            if (rowGroup.getColumns().get(i).isSetFile_path()
                    || !chunk.getPath_in_schema().equals(path)) {
                throw new IOException("column " + String.join(".", path) + " is not where its schema has it");
            }
            pages.open(file, chunk);
            long found = scans.get(i).read(pages, chunk.getNum_values());
            if (found != rowGroup.getNum_rows()) {
                throw new IOException("column " + String.join(".", path) + " has " + found + " of "
                        + rowGroup.getNum_rows() + " rows");
            }
        }
        rows += rowGroup.getNum_rows();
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
        return new StoredFile.Content(rows, whole.value());
    }
}
