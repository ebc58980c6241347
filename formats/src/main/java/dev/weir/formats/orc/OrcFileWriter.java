package dev.weir.formats.orc;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.apache.orc.MemoryManager;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.StreamName;
import org.jspecify.annotations.Nullable;

/** ORC's writer on a stream that is already open, holding one stripe at a time. */
final class OrcFileWriter {
    private static final long STRIPE_BYTES = 64L << 20;
    private static final Path NAME = new Path("weir");

    private final Editing editing;
    private final Writer writer;

    /** @param schema what the footer is to say of the columns that the options describe */
    OrcFileWriter(OutputStream stream, OrcFile.WriterOptions options, StoredSchema schema) throws IOException {
        FileSystem files = new OneStream(new FSDataOutputStream(stream, null));
        editing = new Editing(files, options.fileSystem(files), schema);
        options.memory(new Unmanaged()).physicalWriter(editing);
        writer = OrcFile.createWriter(NAME, options);
    }

    /** Timestamps are taken as wall-clock times, and marked UTC so that no reader shifts them. */
    static OrcFile.WriterOptions options(TypeDescription schema, CompressionKind codec) {
        Configuration configuration = new Configuration(false);
        OrcConf.ROWS_BETWEEN_CHECKS.setLong(configuration, 0);
        return OrcFile.writerOptions(configuration)
                .setSchema(schema)
                .compress(codec)
                .stripeSize(STRIPE_BYTES)
                .blockPadding(false)
                .useUTCTimestamp(true);
    }

    void write(VectorizedRowBatch batch) throws IOException {
        writer.addRowBatch(batch);
    }

    /** The library ends a stripe on request only along with a footer, which is not written. */
    void endStripe() throws IOException {
        writer.writeIntermediateFooter();
    }

    void finish() throws IOException {
        editing.isLastFooter = true;
        writer.close();
    }

    /** ORC 1.5 writes only to a file that it creates itself. */
    private static final class OneStream extends RawLocalFileSystem {
        private final FSDataOutputStream out;

        OneStream(FSDataOutputStream out) {
            this.out = out;
        }

        @Override
        public FSDataOutputStream create(
                Path path, boolean overwrite, int bufferSize, short replication, long blockSize) {
            return out;
        }
    }

    /** The one place where the library lets its statistics and its footer be changed. */
    private static final class Editing extends PhysicalFsWriter {
        private final StoredSchema schema;
        private boolean isLastFooter;

        Editing(FileSystem files, OrcFile.WriterOptions options, StoredSchema schema) throws IOException {
            super(files, NAME, options);
            this.schema = schema;
        }

        @Override
        public void writeIndex(StreamName name, OrcProto.RowIndex.Builder index, @Nullable CompressionCodec codec)
                throws IOException {
            super.writeIndex(name, OrcBounds.widen(index), codec);
        }

        @Override
        public void writeFileMetadata(OrcProto.Metadata.Builder stripes) throws IOException {
            if (isLastFooter) {
                super.writeFileMetadata(OrcBounds.widen(stripes));
            } else {
                // The library keeps this very builder until the end, with each stripe's least and greatest text whole.
                OrcBounds.shorten(stripes);
            }
        }

        @Override
        public void writeFileFooter(OrcProto.Footer.Builder footer) throws IOException {
            if (isLastFooter) {
                super.writeFileFooter(OrcBounds.widen(schema.applyTo(footer)));
            }
        }

        @Override
        public long writePostScript(OrcProto.PostScript.Builder postscript) throws IOException {
            return isLastFooter ? super.writePostScript(postscript) : 0;
        }
    }

    /** ORC's own manager is one per process, and would hold on to every writer that is given up. */
    private static final class Unmanaged implements MemoryManager {
        @Override
        public void addWriter(Path path, long requestedAllocation, Callback callback) {}

        @Override
        public void removeWriter(Path path) {}

        @Override
        @SuppressWarnings("deprecation") // yet abstract
        public void addedRow(int rows) {}
    }
}
