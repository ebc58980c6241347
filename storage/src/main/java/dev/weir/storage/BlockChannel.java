package dev.weir.storage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** Reads a remote file a block at a time. A small file is one request, whatever parts of it are read. */
final class BlockChannel implements SeekableByteChannel {
    private static final int BLOCK_BYTES = 8 << 20;

    interface Fetch {
        byte[] range(long from, int length) throws IOException;
    }

    private final long size;
    private final Fetch fetch;
    private byte[] block = new byte[0];
    private long blockStart;
    private long position;
    private boolean isOpen = true;

    BlockChannel(long size, Fetch fetch) {
        this.size = size;
        this.fetch = fetch;
    }

    @Override
    public int read(ByteBuffer out) throws IOException {
        if (position >= size) {
            return -1;
        }
        if (position < blockStart || position >= blockStart + block.length) {
            long start = position - position % BLOCK_BYTES;
            block = fetch.range(start, (int) Math.min(BLOCK_BYTES, size - start));
            blockStart = start;
        }
        int count = (int) Math.min(out.remaining(), blockStart + block.length - position);
        if (count <= 0 && out.hasRemaining()) {
            throw new EOFException("the file is shorter than its " + size + " bytes");
        }
        out.put(block, (int) (position - blockStart), count);
        position += count;
        return count;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long newPosition) {
        position = newPosition;
        return this;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int write(ByteBuffer in) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long newSize) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return isOpen;
    }

    @Override
    public void close() {
        isOpen = false;
    }
}
