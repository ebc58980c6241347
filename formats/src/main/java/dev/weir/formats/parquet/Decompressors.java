package dev.weir.formats.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Decompresses pages from array to array. The library's own way goes through Hadoop's codecs and their streams. */
final class Decompressors implements CompressionCodecFactory {
    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new BytesInputDecompressor() {
            @Override
            @SuppressWarnings(
                    "deprecation") // its successor wants an allocator, and these bytes are on the heap already
            public BytesInput decompress(BytesInput page, int size) throws IOException {
                if (codec == CompressionCodecName.UNCOMPRESSED) {
                    return page;
                }
                byte[] out = new byte[size];
                expand(codec, page.toByteBuffer(), out, size);
                return BytesInput.from(out);
            }

            @Override
            public void decompress(ByteBuffer page, int compressedSize, ByteBuffer out, int size) throws IOException {
                throw new IOException("pages are read on the heap");
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        throw new UnsupportedOperationException("pages are compressed by Scratch");
    }

    @Override
    public void release() {}

    /** Fills the first {@code size} bytes of {@code out}. */
    static void expand(CompressionCodecName codec, ByteBuffer page, byte[] out, int size) throws IOException {
        byte[] in = page.array();
        int from = page.arrayOffset() + page.position();
        int length = page.remaining();
        // Snappy's native code trusts the length that the data states, and would write past the array.
        long made = size <= 0
                ? 0
                : switch (codec) {
                    case SNAPPY ->
                        Snappy.uncompressedLength(in, from, length) == size
                                ? Snappy.uncompress(in, from, length, out, 0)
                                : -1;
                    case ZSTD -> Zstd.decompressByteArray(out, 0, size, in, from, length);
                    case LZ4_RAW -> new Lz4Decompressor().decompress(in, from, length, out, 0, size);
                    case GZIP -> {
                        try (InputStream zipped =
                                new GZIPInputStream(new ByteArrayInputStream(in, from, length), 1 << 16)) {
                            yield zipped.readNBytes(out, 0, size);
                        }
                    }
                    default -> throw new IOException("it is compressed with " + codec + ", which Weir does not read");
                };
        if (made != size) {
            throw new IOException("a page does not decompress to its stated size");
        }
    }
}
