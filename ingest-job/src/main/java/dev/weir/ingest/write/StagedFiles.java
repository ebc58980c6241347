package dev.weir.ingest.write;

import dev.weir.formats.BatchWriter;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import dev.weir.ingest.commit.Destination;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import dev.weir.storage.FileNames;
import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the staged files of one kind, rows or rejects, for one table in one epoch. */
final class StagedFiles {
    private static final Logger LOG = LoggerFactory.getLogger(StagedFiles.class);

    private final Destination destination;
    private final long epoch;
    private final MemoryBudget budget;
    private final FileFormat format;
    private final List<Column> batchColumns;
    private final BatchWriter.Factory writers;
    private final FilledColumns filled;

    /** @param batchColumns the file's columns, and after them any that a batch holds but the file does not, which may repeat a name */
    StagedFiles(
            Destination destination,
            long epoch,
            MemoryBudget budget,
            FileFormat format,
            Compression compression,
            List<Column> fileColumns,
            List<Column> batchColumns) {
        this.destination = destination;
        this.epoch = epoch;
        this.budget = budget;
        this.format = format;
        this.batchColumns = batchColumns;
        this.filled = new FilledColumns(batchColumns);
        this.writers = BatchWriter.factory(
                format, compression, fileColumns, destination.spec().timeZone());
    }

    MemoryBudget budget() {
        return budget;
    }

    /** Has seen each batch that was written to one of these files. */
    FilledColumns filled() {
        return filled;
    }

    long maxFileBytes() {
        return destination.spec().commit().maxFileBytes();
    }

    /** How many columns there are, with the fields of structs. */
    int width() {
        return batchColumns.stream()
                .mapToInt(column -> Vector.width(column.type()))
                .sum();
    }

    StructVector newBatch() {
        return StructVector.of(batchColumns);
    }

    StagedFile create() throws IOException {
        String stem = FileNames.newStem(epoch);
        return new StagedFile(
                stem,
                format,
                destination.storage().create(destination.directory().staged(stem)),
                out -> filled.watching(writers.open(out)));
    }

    /** For a file that was never delivered. One that stays behind is swept when the next epoch opens. */
    void deleteQuietly(String name) {
        try {
            destination.storage().delete(destination.directory().staged(name));
        } catch (IOException failure) {
            LOG.info("Left {} for the next sweep: {}", name, failure.toString());
        }
    }
}
