package dev.weir.formats.parquet;

import dev.weir.formats.bytes.ChannelSlice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Reads the pages of column chunks one at a time, into buffers that are used again. The library's reader would hold a
 * whole row group, and allocate each page anew.
 */
final class StoredPages {
    private final CRC32 checksum = new CRC32();
    private InputStream chunk = InputStream.nullInputStream();
    private long chunkBytes;
    private long chunkExpandedBytes;
    private CompressionCodecName codec = CompressionCodecName.UNCOMPRESSED;
    private PageHeader header = new PageHeader();
    private byte[] stored = new byte[0];
    private byte[] expanded = new byte[0];

    void open(SeekableByteChannel file, ColumnMetaData place) throws IOException {
        // Some writers state a dictionary at 0 where there is none.
        long dictionary = place.getDictionary_page_offset();
        long start = dictionary > 0 ? Math.min(dictionary, place.getData_page_offset()) : place.getData_page_offset();
        chunkBytes = place.getTotal_compressed_size();
        chunkExpandedBytes = place.getTotal_uncompressed_size();
        chunk = ChannelSlice.buffered(file, start, chunkBytes);
        codec = CompressionCodecName.fromParquet(place.getCodec());
    }

    /** Reads the next page, and checks its checksum if it has one. */
    PageHeader next() throws IOException {
        header = Util.readPageHeader(chunk);
        int size = header.getCompressed_page_size();
        if (size > stored.length && size <= chunkBytes) {
            stored = new byte[size];
        }
        if (size < 0 || size > chunkBytes || chunk.readNBytes(stored, 0, size) < size) {
            throw new IOException("a page does not end within its column");
        }
        if (header.isSetCrc()) {
            checksum.reset();
            checksum.update(stored, 0, size);
            if ((int) checksum.getValue() != header.getCrc()) {
                throw new IOException("a page's bytes have changed since it was written");
            }
        }
        return header;
    }

    CompressionCodecName codec() {
        return codec;
    }

    /** A copy of the page as it is stored. */
    Page.Stored stored() {
        int size = header.getCompressed_page_size();
        return new Page.Stored(
                Arrays.copyOf(stored, size),
                codec == CompressionCodecName.UNCOMPRESSED ? size : header.getUncompressed_page_size());
    }

    /** A part of the page that is not compressed. Like {@link #expanded}, it is good until the next page. */
    ByteBuffer raw(int from, int to) {
        return ByteBuffer.wrap(stored, 0, header.getCompressed_page_size())
                .slice(from, to - from)
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The page from some byte on, decompressed. */
    ByteBuffer expanded(int from) throws IOException {
        ByteBuffer rest = raw(from, header.getCompressed_page_size());
        if (codec == CompressionCodecName.UNCOMPRESSED) {
            return rest;
        }
        int size = header.getUncompressed_page_size() - from;
        if (size < 0 || size > chunkExpandedBytes) {
            throw new IOException("a page claims more bytes than its column has");
        }
        if (size > expanded.length) {
            expanded = new byte[size];
        }
        Decompressors.expand(codec, rest, expanded, size);
        return ByteBuffer.wrap(expanded, 0, size).slice().order(ByteOrder.LITTLE_ENDIAN);
    }
}
