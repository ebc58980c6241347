package dev.weir.formats.parquet;

import dev.weir.model.schema.Column;
import dev.weir.model.schema.Type;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Hive's types as Parquet's, in the forms that Hive 3 reads: INT96 timestamps, and decimals of fixed length. */
final class ParquetSchemas {
    private ParquetSchemas() {}

    static MessageType of(List<Column> columns) {
        return new MessageType("hive_schema", fields(columns));
    }

    private static List<org.apache.parquet.schema.Type> fields(List<Column> columns) {
        return columns.stream()
                .map(column -> field(column.name(), column.type(), Repetition.OPTIONAL))
                .toList();
    }

    private static org.apache.parquet.schema.Type field(String name, Type type, Repetition repetition) {
        if (type instanceof Type.Struct struct) {
            return new GroupType(repetition, name, fields(struct.fields()));
        }
        if (type instanceof Type.ArrayOf array) {
            return Types.buildGroup(repetition)
                    .as(LogicalTypeAnnotation.listType())
                    .addField(new GroupType(
                            Repetition.REPEATED, "list", field("element", array.element(), Repetition.OPTIONAL)))
                    .named(name);
        }
        if (type instanceof Type.MapOf map) {
            return Types.buildGroup(repetition)
                    .as(LogicalTypeAnnotation.mapType())
                    .addField(new GroupType(
                            Repetition.REPEATED,
                            "key_value",
                            field("key", map.key(), Repetition.REQUIRED),
                            field("value", map.value(), Repetition.OPTIONAL)))
                    .named(name);
        }
        return primitive(type, repetition).named(name);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> primitive(Type type, Repetition repetition) {
        Function<PrimitiveTypeName, Types.PrimitiveBuilder<PrimitiveType>> stored =
                name -> Types.primitive(name, repetition);
        if (type instanceof Type.Decimal decimal) {
            return stored.apply(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                    .length(decimal.byteWidth())
                    .as(LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision()));
        }
        return switch (type instanceof Type.Simple simple ? simple : Type.Simple.STRING) {
            case BOOLEAN -> stored.apply(PrimitiveTypeName.BOOLEAN);
            case TINYINT -> stored.apply(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(Byte.SIZE, true));
            case SMALLINT -> stored.apply(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(Short.SIZE, true));
            case INT -> stored.apply(PrimitiveTypeName.INT32);
            case BIGINT -> stored.apply(PrimitiveTypeName.INT64);
            case FLOAT -> stored.apply(PrimitiveTypeName.FLOAT);
            case DOUBLE -> stored.apply(PrimitiveTypeName.DOUBLE);
            case STRING -> stored.apply(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
            case BINARY -> stored.apply(PrimitiveTypeName.BINARY);
            case DATE -> stored.apply(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
            case TIMESTAMP -> stored.apply(PrimitiveTypeName.INT96);
        };
    }
}
