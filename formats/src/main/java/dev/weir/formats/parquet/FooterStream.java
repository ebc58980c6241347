package dev.weir.formats.parquet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** Passes a Parquet file on, and lets its footer be edited, for which parquet-java has no hook. */
final class FooterStream extends OutputStream {
    /** The footer's length, and the letters with which the file also begins. */
    static final int TRAILER_BYTES = 8;

    private final OutputStream file;
    private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
    private OutputStream target;

    FooterStream(OutputStream file) {
        this.file = file;
        this.target = file;
    }

    @Override
    public void write(int value) throws IOException {
        target.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        target.write(bytes, offset, length);
    }

    /** Keeps in memory all that is written from now on: the page indexes and the footer. */
    void holdBack() {
        target = tail;
    }

    /** Writes what was held back, with the footer edited, and closes the file. */
    void finish(Consumer<FileMetaData> edit) throws IOException {
        byte[] held = tail.toByteArray();
        int end = held.length - TRAILER_BYTES;
        int length = ByteBuffer.wrap(held).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(held, end - length, length));
        edit.accept(footer);
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, edited);
        try (file) {
            file.write(held, 0, end - length);
            edited.writeTo(file);
            BytesUtils.writeIntLittleEndian(file, edited.size());
            file.write(ParquetFileWriter.MAGIC);
        }
    }
}
