package dev.weir.ingest.write;

import dev.weir.formats.BatchWriter;
import dev.weir.formats.vector.StructVector;
import dev.weir.ledger.DataFile;
import dev.weir.model.schema.FileFormat;
import dev.weir.storage.CountedStream;
import dev.weir.storage.FileNames;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file being written in staging, counted and checksummed as it goes. */
final class StagedFile {
    private static final Logger LOG = LoggerFactory.getLogger(StagedFile.class);

    /** What an open stream and an idle writer hold. */
    private static final long OPEN_BYTES = 128 << 10;

    private final String stem;
    private final FileFormat format;
    private final CountedStream out;
    private final BatchWriter writer;
    private long rows;

    StagedFile(String stem, FileFormat format, OutputStream stream, BatchWriter.Factory writers) throws IOException {
        this.stem = stem;
        this.format = format;
        this.out = new CountedStream(stream);
        this.writer = writers.open(out);
    }

    String stem() {
        return stem;
    }

    void write(StructVector batch) throws IOException {
        writer.write(batch);
        rows += batch.size();
    }

    void flush() throws IOException {
        writer.flush();
    }

    long bytes() {
        return writer.fileBytes();
    }

    long heapBytes() {
        return OPEN_BYTES + writer.bufferedBytes();
    }

    DataFile finish(String partition, @Nullable LocalDateTime period) throws IOException {
        writer.finish();
        return new DataFile(
                FileNames.name(stem, out.crc32c(), format), partition, period, rows, out.bytes(), out.crc32c());
    }

    void abandon() {
        try {
            out.close();
        } catch (IOException failure) {
            LOG.info("Could not close abandoned file {}: {}", stem, failure.toString());
        }
    }
}
