package dev.weir.formats.orc;

import dev.weir.model.schema.Compression;
import org.apache.orc.CompressionKind;

/** ORC's names for the codecs. */
public final class OrcCodecs {
    private OrcCodecs() {}

    public static CompressionKind of(Compression compression) {
        return switch (compression) {
            case NONE -> CompressionKind.NONE;
            case SNAPPY -> CompressionKind.SNAPPY;
            case GZIP -> CompressionKind.ZLIB;
            case ZSTD -> throw new IllegalArgumentException("this ORC has no Zstandard");
        };
    }
}
