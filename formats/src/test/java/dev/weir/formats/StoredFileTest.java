package dev.weir.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.formats.file.DataFiles;
import dev.weir.formats.json.JsonDecoder;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import dev.weir.model.schema.Type;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class StoredFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void theFormatsOwnReaderFindsInAMergedFileWhatWasInItsInputs(FileFormat format) throws Exception {
        for (int seed = 0; seed < 80; seed++) {
            Samples samples = new Samples(seed);
            Type.Struct type = samples.struct(3);
            List<Path> inputs = new ArrayList<>();
            List<Object> rows = new ArrayList<>();
            for (int input = 0; input < 3; input++) {
                SampleFile file = SampleFile.write(
                        directory.resolve(seed + "-" + input),
                        format,
                        type,
                        new Samples(seed + 1000L * input),
                        seed % 40 == 0 ? 9000 : 60);
                inputs.add(format == FileFormat.PARQUET ? reencoded(file.path(), samples.random()) : file.path());
                rows.addAll(file.rows());
            }
            Path merged = directory.resolve("merged-" + seed);
            StoredFile.Content added = merge(inputs, merged);

            assertThat(SampleFile.read(merged, format, type))
                    .as("seed %d: %s", seed, type)
                    .isEqualTo(rows);
            assertThat(scan(merged)).as("seed %d: %s", seed, type).isEqualTo(added);
            assertThat(added.rows()).isEqualTo(rows.size());
        }
    }

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void theHashTellsApartFilesThatDifferInAnyWay(FileFormat format) throws Exception {
        Type.Struct type = (Type.Struct) Type.parse("struct<a:array<string>>");
        List<String> files = List.of(
                "[\"ab\",\"c\"] []",
                "[\"a\",\"bc\"] []",
                "[\"c\",\"ab\"] []",
                "[\"ab\"] [\"c\"]",
                "[\"ab\",\"c\"] null",
                "[\"ab\",\"c\"] [null]",
                "[\"ab\",\"c\"] [\"\"]",
                "[] [\"ab\",\"c\"]");
        Set<Long> hashes = new HashSet<>();
        for (String rows : files) {
            StructVector batch = StructVector.of(type.fields());
            for (String row : rows.split(" ")) {
                byte[] record = ("{\"a\":" + row + "}").getBytes(UTF_8);
                new JsonDecoder(type.fields().stream().map(Field::of).toList(), new Scalars(ZoneOffset.UTC, format))
                        .decode(record, 0, record.length, batch);
            }
            Path path = directory.resolve("file-" + files.indexOf(rows));
            BatchWriter writer = DataFiles.writers(format, Compression.NONE, type.fields(), ZoneOffset.UTC)
                    .open(Files.newOutputStream(path), "");
            writer.write(batch);
            writer.finish();
            hashes.add(scan(path).hash());
        }
        assertThat(hashes).hasSameSizeAs(files);
    }

    @Test
    void tinyRowGroupsBecomeOneWithStatistics() throws Exception {
        Type.Struct type = (Type.Struct) Type.parse("struct<a:bigint>");
        List<Path> inputs = new ArrayList<>();
        for (int seed = 0; seed < 20; seed++) {
            inputs.add(
                    SampleFile.write(directory.resolve("in-" + seed), FileFormat.PARQUET, type, new Samples(seed), 10)
                            .path());
        }
        merge(inputs, directory.resolve("merged"));

        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(directory.resolve("merged")))) {
            assertThat(reader.getRowGroups()).hasSize(1);
            assertThat(reader.getRowGroups()
                            .get(0)
                            .getColumns()
                            .get(0)
                            .getStatistics()
                            .hasNonNullValue())
                    .isTrue();
            assertThat(reader.readOffsetIndex(
                                    reader.getRowGroups().get(0).getColumns().get(0))
                            .getPageCount())
                    .isOne();
            assertThat(reader.getFileMetaData().getKeyValueMetaData()).containsEntry("writer.time.zone", "Z");
        }
    }

    /** The second and third input differ in their pages' sizes from what a merge would cut. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void plainPagesOfAGoodSizeAreCarriedOverUnlessTheyLoseARow(boolean losesRow) throws Exception {
        Type.Struct type = (Type.Struct) Type.parse("struct<a:bigint>");
        Random random = new Random(1);
        List<Long> values = new ArrayList<>();
        StoredFile.Merge merge = null;
        Path merged = directory.resolve("merged");
        for (int rows : List.of(20_000, 3_000, 5_000)) {
            StructVector batch = StructVector.of(type.fields());
            for (int row = 0; row < rows; row++) {
                values.add(row % 7 == 0 ? null : random.nextLong());
                if (row % 7 == 0) {
                    batch.field(0).appendNull();
                } else {
                    ((LongVector) batch.field(0)).append(values.get(values.size() - 1));
                }
                batch.endRow();
            }
            Path input = directory.resolve("in-" + rows);
            BatchWriter writer = DataFiles.writers(
                            FileFormat.PARQUET, Compression.SNAPPY, type.fields(), ZoneOffset.UTC)
                    .open(Files.newOutputStream(input), "");
            writer.write(batch);
            writer.finish();
            try (StoredFile file = DataFiles.open(FileChannel.open(input))) {
                merge = merge == null ? file.beginMerge(Files.newOutputStream(merged), null) : merge;
                merge.add(file, losesRow && rows == 3_000 ? RoaringBitmap.bitmapOf(5) : new RoaringBitmap());
            }
        }
        StoredFile.Content added = merge.finish();
        if (losesRow) {
            values.remove(20_005);
        }

        assertThat(scan(merged)).isEqualTo(added);
        assertThat(ParquetValues.groups(merged))
                .extracting(row -> row.getFieldRepetitionCount(0) == 0 ? null : row.getLong(0, 0))
                .isEqualTo(values);
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(merged))) {
            ColumnChunkMetaData chunk =
                    reader.getRowGroups().get(0).getColumns().get(0);
            OffsetIndex pages = reader.readOffsetIndex(chunk);
            assertThat(IntStream.range(0, pages.getPageCount()).mapToLong(pages::getFirstRowIndex))
                    .containsExactly(0L, 16_384L, 20_000L, losesRow ? 22_999L : 23_000L);
            assertThat(chunk.getStatistics().genericGetMax())
                    .isEqualTo(values.stream()
                            .filter(Objects::nonNull)
                            .max(Long::compare)
                            .orElseThrow());
            assertThat(chunk.getStatistics().getNumNulls()).isEqualTo(Collections.frequency(values, null));
        }
    }

    @Test
    void aDamagedParquetFileIsRefusedWithItsCause() throws Exception {
        Samples samples = new Samples(5);
        Type.Struct type = (Type.Struct) Type.parse("struct<a:bigint,b:array<string>>");
        Path file = SampleFile.write(directory.resolve("whole"), FileFormat.PARQUET, type, samples, 400)
                .path();
        byte[] whole = Files.readAllBytes(file);
        Path damaged = directory.resolve("damaged");

        Files.write(damaged, Arrays.copyOf(whole, whole.length - 1));
        assertThatThrownBy(() -> scan(damaged)).hasMessageContaining("cut short");

        byte[] changed = whole.clone();
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            changed[(int) reader.getRowGroups().get(0).getColumns().get(1).getStartingPos() - 1] ^= 1;
        }
        Files.write(damaged, changed);
        assertThatThrownBy(() -> scan(damaged)).hasMessageContaining("bytes have changed");

        changed = whole.clone();
        changed[whole.length - 6] = 0x7F;
        Files.write(damaged, changed);
        assertThatThrownBy(() -> scan(damaged)).hasMessageContaining("bytes that it does not have");
    }

    @Test
    void noWrongCountInAParquetFooterLosesARow() throws Exception {
        Type.Struct type = (Type.Struct) Type.parse("struct<a:array<bigint>>");
        byte[] whole = Files.readAllBytes(
                SampleFile.write(directory.resolve("whole"), FileFormat.PARQUET, type, new Samples(5), 400)
                        .path());
        int length = ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
        int start = whole.length - 8 - length;
        List<Consumer<RowGroup>> damages = List.of(
                group -> group.setNum_rows(~group.getNum_rows()),
                group -> group.setNum_rows(0),
                group -> group.getColumns().get(0).getMeta_data().setNum_values(0),
                group -> group.getColumns().get(0).getMeta_data().num_values--,
                group -> group.getColumns().get(0).getMeta_data().num_values++);
        for (Consumer<RowGroup> damage : damages) {
            FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(whole, start, length));
            damage.accept(footer.getRow_groups().get(0));
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            out.write(whole, 0, start);
            Util.writeFileMetaData(footer, out);
            out.write(ByteBuffer.allocate(8)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(out.size() - start)
                    .put(whole, 0, 4)
                    .array());
            Path damaged = Files.write(directory.resolve("damaged"), out.toByteArray());

            assertThatThrownBy(() -> merge(List.of(damaged), directory.resolve("merged")))
                    .as("damage %d", damages.indexOf(damage))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void aHugeSizeInAPageHeaderIsRefusedWithoutMakingRoomForIt() throws Exception {
        Type.Struct type = (Type.Struct) Type.parse("struct<a:boolean>");
        Path file = directory.resolve("whole");
        BatchWriter writer = DataFiles.writers(FileFormat.PARQUET, Compression.SNAPPY, type.fields(), ZoneOffset.UTC)
                .open(Files.newOutputStream(file), "");
        StructVector batch = StructVector.of(type.fields());
        Random random = new Random(1);
        for (int row = 0; row < 400; row++) {
            ((LongVector) batch.field(0)).append(random.nextInt(2));
            batch.endRow();
        }
        writer.write(batch);
        writer.finish();
        byte[] whole = Files.readAllBytes(file);
        Map<String, Consumer<PageHeader>> damages = Map.of(
                "more bytes than", page -> page.setUncompressed_page_size(Integer.MAX_VALUE),
                "more values than", page -> page.getData_page_header().setNum_values(Integer.MAX_VALUE));
        for (String cause : damages.keySet()) {
            ByteArrayInputStream rest = new ByteArrayInputStream(whole);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            out.write(rest.readNBytes("PAR1".length()));
            PageHeader page = Util.readPageHeader(rest);
            page.unsetCrc(); // so that the longer header still fits in its column
            damages.get(cause).accept(page);
            Util.writePageHeader(page, out);
            rest.transferTo(out);
            Path damaged = Files.write(directory.resolve("damaged"), out.toByteArray());

            assertThatThrownBy(() -> scan(damaged)).hasMessageContaining(cause);
        }
    }

    /** The same rows as parquet-java writes them, in either page version and any of its encodings. */
    private static Path reencoded(Path ours, Random random) throws IOException {
        MessageType schema;
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(ours))) {
            schema = reader.getFileMetaData().getSchema();
        }
        Path theirs = ours.resolveSibling(ours.getFileName() + "-theirs");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(theirs))
                .withType(schema)
                .withWriterVersion(ParquetProperties.WriterVersion.values()[random.nextInt(2)])
                .withDictionaryEncoding(random.nextBoolean())
                .withByteStreamSplitEncoding(random.nextBoolean())
                .withPageRowCountLimit(1 + random.nextInt(2000))
                .withMinRowCountForPageSizeCheck(7)
                .build()) {
            for (Group row : ParquetValues.groups(ours)) {
                writer.write(row);
            }
        }
        return random.nextInt(4) == 0 ? ours : theirs;
    }

    private static StoredFile.Content merge(List<Path> inputs, Path output) throws IOException {
        StoredFile.Merge merge = null;
        for (Path input : inputs) {
            try (StoredFile file = DataFiles.open(FileChannel.open(input))) {
                merge = merge == null
                        ? file.beginMerge(new BufferedOutputStream(Files.newOutputStream(output)), null)
                        : merge;
                merge.add(file);
            }
        }
        return merge.finish();
    }

    private static StoredFile.Content scan(Path path) throws IOException {
        try (StoredFile file = DataFiles.open(FileChannel.open(path))) {
            return file.scan();
        }
    }
}
