package dev.weir.formats.orc;

import dev.weir.formats.StoredFile;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.jspecify.annotations.Nullable;

/** An ORC file, read a batch at a time. Times are read and written as wall-clock times in the file's own calendar. */
public final class StoredOrc implements StoredFile {
    private static final Configuration CONFIGURATION = new Configuration(false);

    private final SeekableByteChannel channel;
    private final Reader reader;
    private final StoredSchema storedSchema;

    private interface Batches {
        void accept(VectorizedRowBatch batch) throws IOException;
    }

    public StoredOrc(SeekableByteChannel channel) throws IOException {
        this.channel = channel;
        OrcFile.ReaderOptions options = OrcFile.readerOptions(CONFIGURATION)
                .filesystem(new OneChannel(channel))
                .maxLength(channel.size())
                .useUTCTimestamp(true);
        reader = OrcFile.createReader(new Path("it"), options);
        // The reader keeps these options, and looks at them when it begins to read rows.
        options.convertToProlepticGregorian(reader.writerUsedProlepticGregorian());
        storedSchema = StoredSchema.of(reader.getFileTail().getFooter());
    }

    @Override
    public FileFormat format() {
        return FileFormat.ORC;
    }

    @Override
    public String kind() {
        return storedSchema.toString();
    }

    @Override
    public long rows() {
        return reader.getNumberOfRows();
    }

    @Override
    public Content scan() throws IOException {
        OrcHash hash = new OrcHash();
        read(hash::add);
        return hash.content();
    }

    @Override
    public Merge beginMerge(OutputStream out, @Nullable Compression compression) throws IOException {
        CompressionKind codec = compression == null ? reader.getCompressionKind() : OrcCodecs.of(compression);
        OrcFileWriter file = new OrcFileWriter(
                out,
                OrcFileWriter.options(reader.getSchema(), codec)
                        .setProlepticGregorian(reader.writerUsedProlepticGregorian()),
                storedSchema);
        OrcHash hash = new OrcHash();
        LargeRows largeRows = new LargeRows();
        return new Merge() {
            @Override
            public void add(StoredFile source) throws IOException {
                ((StoredOrc) source).storedSchema.refuseIfLossy();
                ((StoredOrc) source).read(batch -> {
                    long before = hash.textBytes();
                    hash.add(batch);
                    file.write(batch);
                    if (largeRows.fillStripe(batch.size, hash.textBytes() - before)) {
                        file.endStripe();
                    }
                });
            }

            @Override
            public Content finish() throws IOException {
                file.finish();
                return hash.content();
            }
        };
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void read(Batches out) throws IOException {
        VectorizedRowBatch batch = reader.getSchema().createRowBatch();
        try (RecordReader rows = reader.rows()) {
            while (rows.nextBatch(batch)) {
                Stream.of(batch.cols).forEach(StoredOrc::keepSignsOfZeros);
                out.accept(batch);
            }
        }
    }

    /** The library reads every number, but marks a batch of 0.0 and -0.0 as one value repeated. */
    private static void keepSignsOfZeros(ColumnVector vector) {
        if (vector instanceof DoubleColumnVector && vector.noNulls) {
            vector.isRepeating = false;
        } else if (vector instanceof StructColumnVector struct) {
            Stream.of(struct.fields).forEach(StoredOrc::keepSignsOfZeros);
        } else if (vector instanceof UnionColumnVector union) {
            Stream.of(union.fields).forEach(StoredOrc::keepSignsOfZeros);
        } else if (vector instanceof ListColumnVector list) {
            keepSignsOfZeros(list.child);
        } else if (vector instanceof MapColumnVector map) {
            keepSignsOfZeros(map.keys);
            keepSignsOfZeros(map.values);
        }
    }

    /** ORC 1.5 reads only a file that it opens itself. */
    private static final class OneChannel extends RawLocalFileSystem {
        private final SeekableByteChannel channel;

        OneChannel(SeekableByteChannel channel) {
            this.channel = channel;
        }

        @Override
        public FSDataInputStream open(Path path) {
            InputStream in = Channels.newInputStream(channel);
            return new FSDataInputStream(new FSInputStream() {
                @Override
                public void seek(long position) throws IOException {
                    channel.position(position);
                }

                @Override
                public long getPos() throws IOException {
                    return channel.position();
                }

                @Override
                public boolean seekToNewSource(long position) {
                    return false;
                }

                @Override
                public int read() throws IOException {
                    return in.read();
                }

                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    return in.read(buffer, offset, length);
                }
            });
        }
    }
}
