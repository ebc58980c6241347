package dev.weir.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** A stream that knows the length and checksum of what went through it, as the ledger records them. */
public final class CountedStream extends CheckedOutputStream {
    private long bytes;

    public CountedStream(OutputStream out) {
        super(out, new CRC32C());
    }

    @Override
    public void write(int value) throws IOException {
        super.write(value);
        bytes++;
    }

    @Override
    public void write(byte[] values, int offset, int length) throws IOException {
        super.write(values, offset, length);
        bytes += length;
    }

    /** The checksum of all that a stream holds. */
    public static String crc32cOf(InputStream in) throws IOException {
        try (CountedStream counted = new CountedStream(OutputStream.nullOutputStream())) {
            byte[] buffer = new byte[1 << 16];
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                counted.write(buffer, 0, read);
            }
            return counted.crc32c();
        }
    }

    public long bytes() {
        return bytes;
    }

    public String crc32c() {
        return HexFormat.of().toHexDigits((int) getChecksum().getValue());
    }
}
