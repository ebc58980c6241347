package dev.weir.formats.parquet;

import static java.util.Comparator.comparing;

import dev.weir.formats.UnmergeableException;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

/**
 * The parts of a footer that give the values their meaning, exactly as stored. parquet-java's own model of them is not
 * faithful: it gives INTERVAL a logical type that means "always null", and adds logical types to converted ones.
 *
 * @param isByParquetMr Hive, Spark and Impala shift an INT96 between time zones, or do not, according to this
 */
record StoredSchema(List<SchemaElement> elements, List<KeyValue> metadata, boolean isByParquetMr) {
    static StoredSchema of(FileMetaData footer) throws UnmergeableException {
        for (SchemaElement element : footer.getSchema()) {
            if (element.isSetLogicalType() && !isKnown(element.getLogicalType())) {
                throw new UnmergeableException("column " + element.getName()
                        + " has a logical type that Weir does not know, such as VARIANT or GEOMETRY");
            }
        }
        return new StoredSchema(
                footer.getSchema(),
                footer.isSetKey_value_metadata()
                        ? footer.getKey_value_metadata().stream()
                                .sorted(comparing(KeyValue::getKey))
                                .toList()
                        : List.of(),
                String.valueOf(footer.getCreated_by()).startsWith("parquet-mr"));
    }

    /** Puts this in a footer that parquet-java made for the same columns. */
    void applyTo(FileMetaData footer) {
        footer.setSchema(elements).setKey_value_metadata(metadata);
        if (!isByParquetMr) {
            footer.setCreated_by("weir with " + footer.getCreated_by());
        }
    }

    /** Thrift reads a union's unknown member as no member, and so could not write it back. */
    private static boolean isKnown(LogicalType type) {
        if (type.isSetTIME()) {
            return type.getTIME().getUnit().isSet();
        }
        return type.isSetTIMESTAMP() ? type.getTIMESTAMP().getUnit().isSet() : type.isSet();
    }
}
