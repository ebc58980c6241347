package dev.weir.catalog.hive.metastore;

import static java.util.Objects.requireNonNull;

import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** What {@code STORED AS} means to the metastore: the names of Hive's classes. */
final class StorageFormats {
    private record Classes(String input, String output, String serde) {}

    private static final String IO = "org.apache.hadoop.hive.ql.io.";
    private static final Map<String, Classes> CLASSES = Map.of(
            FileFormat.PARQUET.toString(),
            new Classes(
                    IO + "parquet.MapredParquetInputFormat",
                    IO + "parquet.MapredParquetOutputFormat",
                    IO + "parquet.serde.ParquetHiveSerDe"),
            FileFormat.ORC.toString(),
            new Classes(IO + "orc.OrcInputFormat", IO + "orc.OrcOutputFormat", IO + "orc.OrcSerde"));

    private StorageFormats() {}

    static String storedAs(StorageDescriptor descriptor) {
        String input = String.valueOf(descriptor.getInputFormat());
        return CLASSES.entrySet().stream()
                .filter(entry -> entry.getValue().input().equals(input))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse(input);
    }

    static StorageDescriptor descriptor(String storedAs) {
        Classes classes = requireNonNull(CLASSES.get(storedAs));
        StorageDescriptor descriptor = new StorageDescriptor();
        descriptor.setInputFormat(classes.input());
        descriptor.setOutputFormat(classes.output());
        descriptor.setSerdeInfo(
                new SerDeInfo(null, classes.serde(), new HashMap<>(Map.of("serialization.format", "1"))));
        descriptor.setNumBuckets(-1);
        descriptor.setBucketCols(new ArrayList<>());
        descriptor.setSortCols(new ArrayList<>());
        descriptor.setParameters(new HashMap<>());
        return descriptor;
    }

    /** Makes other writers of the table use the same codec. */
    static Map<String, String> compressionProperty(FileFormat format, Compression compression) {
        return switch (format) {
            case PARQUET ->
                Map.of("parquet.compression", compression == Compression.NONE ? "UNCOMPRESSED" : compression.name());
            case ORC -> Map.of("orc.compress", compression == Compression.GZIP ? "ZLIB" : compression.name());
        };
    }
}
