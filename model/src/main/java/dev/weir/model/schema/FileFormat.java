package dev.weir.model.schema;

import java.util.Locale;

/** How a table's files are stored. */
public enum FileFormat {
    PARQUET,
    ORC;

    public String extension() {
        return "." + this;
    }

    /** Hive 3 and the ORC library of its time have no Zstandard for ORC. */
    public boolean supports(Compression compression) {
        return this == PARQUET || compression != Compression.ZSTD;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
