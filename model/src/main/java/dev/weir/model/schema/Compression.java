package dev.weir.model.schema;

import java.util.Locale;

/** The codec of a table's files. */
public enum Compression {
    NONE,
    SNAPPY,
    /** Deflate, which ORC calls ZLIB. */
    GZIP,
    ZSTD;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
