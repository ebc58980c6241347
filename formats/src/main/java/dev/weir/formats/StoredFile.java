package dev.weir.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.formats.orc.StoredOrc;
import dev.weir.formats.parquet.StoredParquet;
import dev.weir.model.Location;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import dev.weir.storage.CountedStream;
import dev.weir.storage.FileNames;
import dev.weir.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet or ORC file of any writer, open to be checked or merged. Values are carried over as they are stored, with
 * no regard to a table's columns, so none can change its meaning or be dropped.
 */
public interface StoredFile extends Closeable {
    /** How many rows there are, and a hash of every value in order. It does not depend on how they are encoded. */
    record Content(long rows, long hash) {}

    /** A file being made of others of one kind. */
    interface Merge {
        /** @throws UnmergeableException if the merged file could not mean what this one does */
        void add(StoredFile file) throws IOException;

        /** Writes the footer, closes the stream, and says what was added. */
        Content finish() throws IOException;
    }

    /** Opens a file, and first checks its bytes if its name has their checksum. */
    static StoredFile open(Storage storage, Location file, long bytes) throws IOException {
        SeekableByteChannel channel = storage.open(file, bytes);
        Optional<String> checksum = FileNames.crc32c(file.name());
        try {
            if (checksum.isPresent()
                    && !checksum.get().equals(CountedStream.crc32cOf(Channels.newInputStream(channel)))) {
                throw new IOException("its bytes have changed since it was written");
            }
        } catch (IOException failure) {
            channel.close();
            throw failure;
        }
        return open(channel.position(0));
    }

    /** Reads the footer. The channel is closed with the file, or if this fails. */
    static StoredFile open(SeekableByteChannel channel) throws IOException {
        try {
            String magic = new String(Channels.newInputStream(channel).readNBytes(4), ISO_8859_1);
            if (magic.equals("PAR1")) {
                return new StoredParquet(channel);
            }
            if (magic.startsWith("ORC")) {
                return new StoredOrc(channel);
            }
            throw new IOException("it is neither Parquet nor ORC");
        } catch (IOException | RuntimeException failure) {
            channel.close();
            throw failure;
        }
    }

    FileFormat format();

    /**
     * The schema as it is stored, and all else in the footer by which readers give the values a meaning. Files of equal
     * kinds can be merged, and the merged file is of that kind too.
     */
    String kind();

    /** As the footer has it. */
    long rows();

    /** Decodes every value. */
    Content scan() throws IOException;

    /**
     * Begins a file of this one's kind, with nothing in it yet.
     *
     * @param compression null for this file's own
     */
    Merge beginMerge(OutputStream out, @Nullable Compression compression) throws IOException;
}
