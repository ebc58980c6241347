package dev.weir.formats;

import dev.weir.formats.orc.write.OrcBatchWriter;
import dev.weir.formats.parquet.ParquetBatchWriter;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;

/** Writes batches into one Parquet or ORC file. After an exception the file is useless; close its stream. */
public interface BatchWriter {
    /** Opens files of one kind. It serves one thread, so its files can share their scratch space. */
    interface Factory {
        BatchWriter open(OutputStream out) throws IOException;
    }

    /**
     * @param columns those to write, which are the first fields of each batch
     * @param zone on whose wall clock readers should show timestamps
     */
    static Factory factory(FileFormat format, Compression compression, List<Column> columns, ZoneId zone) {
        return switch (format) {
            case PARQUET -> ParquetBatchWriter.factory(columns, compression, zone);
            case ORC -> OrcBatchWriter.factory(columns, compression, zone);
        };
    }

    /** Encodes a batch, which the caller may then reuse. */
    void write(StructVector batch) throws IOException;

    /** Ends the row group or stripe early, to free its memory. */
    void flush() throws IOException;

    /** About how large the file would be if it were finished now. */
    long fileBytes();

    /** About how much heap {@link #flush} would free. */
    long bufferedBytes();

    /** Writes the footer and closes the stream. */
    void finish() throws IOException;
}
