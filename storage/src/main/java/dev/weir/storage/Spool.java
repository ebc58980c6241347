package dev.weir.storage;

import dev.weir.model.WeirException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * Holds a file on local disk until it is closed, and then hands it to be uploaded, so that thousands can be open in
 * little heap and a request can be sent again. The disk's file has no name, so even a killed process leaves none.
 */
final class Spool extends OutputStream {
    interface Upload {
        void of(Spool content) throws IOException;
    }

    private final FileChannel channel;
    private final OutputStream out;
    private final Upload upload;
    private boolean hasFailed;

    Spool(Upload upload) throws IOException {
        try {
            this.channel = FileChannel.open(
                    Files.createTempFile("weir-", ".spool"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException failure) {
            throw onDisk(failure);
        }
        this.out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        this.upload = upload;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException failure) {
            hasFailed = true;
            throw onDisk(failure);
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            out.flush();
        } catch (IOException failure) {
            hasFailed = true;
            throw onDisk(failure);
        }
    }

    long bytes() throws IOException {
        return channel.size();
    }

    /** The bytes {@code [from, to)}. Several such streams can be read at once. */
    InputStream reread(long from, long to) {
        return Channels.newInputStream(new ReadableByteChannel() {
            private long at = from;

            @Override
            public int read(ByteBuffer target) throws IOException {
                if (at == to) {
                    return -1;
                }
                try {
                    int read =
                            channel.read(target.limit((int) Math.min(target.limit(), target.position() + to - at)), at);
                    at += read;
                    return read;
                } catch (IOException failure) {
                    throw onDisk(failure);
                }
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        });
    }

    /** After a write has failed, the part that is there is not uploaded. */
    @Override
    public void close() throws IOException {
        try (channel) {
            if (channel.isOpen() && !hasFailed) {
                flush();
                upload.of(this);
            }
        }
    }

    /** Says that the local disk failed, and not the store. It has no cause, so that users are shown this message. */
    private static IOException onDisk(IOException failure) {
        return new IOException(WeirException.rootMessage(failure) + ", in the local directory "
                + System.getProperty("java.io.tmpdir") + " (java.io.tmpdir), where files wait to be uploaded");
    }
}
