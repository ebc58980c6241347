package dev.weir.model.partition;

import dev.weir.model.schema.Column;
import dev.weir.model.schema.Type;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One level of a table's directories. */
public sealed interface PartitionKey {
    /** The key as the catalog has it. */
    Column column();

    /** The key as directories spell it: the column's name, but with the capitals that a table of Spark's gives it. */
    String pathName();

    /** A column of the record, which moves from the files to the path. */
    record OfColumn(Column column, String pathName) implements PartitionKey {
        private static final Set<Type> SIMPLE_TYPES = Set.of(
                Type.Simple.STRING,
                Type.Simple.BOOLEAN,
                Type.Simple.TINYINT,
                Type.Simple.SMALLINT,
                Type.Simple.INT,
                Type.Simple.BIGINT,
                Type.Simple.DATE);

        public OfColumn {
            if (!SIMPLE_TYPES.contains(column.type()) && !(column.type() instanceof Type.Varchar)) {
                throw new IllegalArgumentException(column.name() + " is a " + column.type()
                        + ", and only a STRING, VARCHAR, BOOLEAN, DATE or whole number can be a partition."
                        + " For a time, write {name: dt, from: " + column.name() + ", pattern: yyyy-MM-dd}");
            }
        }

        public OfColumn(Column column) {
            this(column, column.name());
        }

        @Override
        public String toString() {
            return pathName + " " + column.type();
        }
    }

    /**
     * Part of the event time.
     *
     * @param from the column that holds the event time; null for the Kafka record's time
     */
    record OfTime(Column column, String pathName, @Nullable String from, TimePattern pattern) implements PartitionKey {
        public OfTime {
            String latest = pattern.format(LocalDateTime.of(2099, 12, 31, 23, 59));
            boolean fits =
                    switch (column.type().toString()) {
                        case "string" -> true;
                        case "date" -> pattern.toString().equals("yyyy-MM-dd");
                        case "tinyint" -> latest.matches("[0-9]{1,2}");
                        case "smallint" -> latest.matches("[0-9]{1,4}");
                        case "int" -> latest.matches("[0-9]{1,9}|2099[0-9]{6}");
                        case "bigint" -> latest.matches("[0-9]{1,18}");
                        default -> column.type() instanceof Type.Varchar varchar && latest.length() <= varchar.length();
                    };
            if (!fits) {
                throw new IllegalArgumentException("the pattern gives values such as " + latest
                        + ", which a key of type " + column.type() + " cannot hold");
            }
        }

        public String name() {
            return column.name();
        }

        @Override
        public String toString() {
            return pathName + " from " + Objects.toString(from, "Kafka time") + " as " + pattern;
        }
    }
}
