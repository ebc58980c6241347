package dev.weir.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** A query in its three steps, between which anything may happen: ask the metastore, list the directories, read. */
record Query(World world, List<Location> directories, Set<Path> files) {
    /** No name is used twice, and parquet-java is slow to open a file. */
    private static final Map<List<String>, List<String>> VALUES_BY_NAME_AND_COLUMN = new ConcurrentHashMap<>();

    Query(World world) {
        this(world, List.copyOf(world.partitions(world.table.name()).values()), Set.of());
    }

    Query list() throws IOException {
        Set<Path> found = new HashSet<>();
        for (Location directory : directories) {
            world.storage().list(directory).stream()
                    .filter(item -> !item.isHidden())
                    .forEach(item -> found.add(Path.of(item.location().path())));
        }
        return new Query(world, directories, found);
    }

    /** The ids, in order. */
    List<Long> read() {
        return read("id").stream().map(Long::valueOf).sorted().toList();
    }

    /** A column's values as text, with "null" where a row or its file has none. */
    List<String> read(String column) {
        return files.stream()
                .flatMap(file -> values(file, column, field -> field.getName().equals(column)).stream())
                .toList();
    }

    /** @param key tells this choice of a column from others */
    static List<String> values(Path file, String key, Predicate<org.apache.parquet.schema.Type> isWanted) {
        assertThat(file).as("a listed file").exists();
        return VALUES_BY_NAME_AND_COLUMN.computeIfAbsent(
                List.of(file.getFileName().toString(), key), absent -> values(file, isWanted));
    }

    private static List<String> values(Path file, Predicate<org.apache.parquet.schema.Type> isWanted) {
        List<String> values = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
            MessageType schema = reader.getFileMetaData().getSchema();
            String column = schema.getFields().stream()
                    .filter(isWanted)
                    .map(field -> field.getName())
                    .findAny()
                    .orElse("");
            for (PageReadStore pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
                RecordReader<Group> rows = new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema));
                LongStream.range(0, pages.getRowCount())
                        .mapToObj(number -> rows.read())
                        .forEach(row -> values.add(
                                schema.containsField(column) && row.getFieldRepetitionCount(column) > 0
                                        ? row.getValueToString(schema.getFieldIndex(column), 0)
                                        : "null"));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return values;
    }
}
