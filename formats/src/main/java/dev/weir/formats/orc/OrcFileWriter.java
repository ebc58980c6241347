package dev.weir.formats.orc;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.MemoryManager;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/** ORC's writer on a stream that is already open, holding one stripe at a time. */
final class OrcFileWriter {
    private static final long STRIPE_BYTES = 64L << 20;
    private final Writer writer;

    OrcFileWriter(OutputStream stream, OrcFile.WriterOptions options) throws IOException {
        FSDataOutputStream out = new FSDataOutputStream(stream, null);
        writer = OrcFile.createWriter(
                new Path("weir"), options.fileSystem(new OneStream(out)).memory(new Unmanaged()));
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

    void addMetadata(String key, ByteBuffer value) {
        writer.addUserMetadata(key, value.duplicate());
    }

    void write(VectorizedRowBatch batch) throws IOException {
        writer.addRowBatch(batch);
    }

    void finish() throws IOException {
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
