package dev.weir.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.bytes.SnappyBudget;
import dev.weir.formats.file.DataFiles;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import dev.weir.model.schema.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnappyBudgetTest {
    private static final Type.Struct TYPE = (Type.Struct) Type.parse("struct<id:string>");
    private static final int BATCHES = 30;
    private static final int ROWS = 2_500;

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void theFormatsOwnReaderReadsThePagesThatWereLeftAsTheyAre(FileFormat format) throws Exception {
        Random random = new Random(1);
        Path file = directory.resolve("file");
        BatchWriter writer = DataFiles.writers(format, Compression.SNAPPY, TYPE.fields(), ZoneOffset.UTC)
                .open(Files.newOutputStream(file), "");
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < BATCHES; i++) {
            StructVector batch = StructVector.of(TYPE.fields());
            for (int row = 0; row < ROWS; row++) {
                ids.add(new UUID(random.nextLong(), random.nextLong()).toString());
                ((BytesVector) batch.field(0)).append(ids.get(ids.size() - 1).getBytes(UTF_8));

                batch.endRow();
            }
            writer.write(batch);
        }
        writer.finish();

        assertThat(SampleFile.read(file, format, TYPE))
                .extracting(row -> String.valueOf(((List<?>) row).get(0)))
                .isEqualTo(ids);
        String stored = Files.readString(file, ISO_8859_1);
        long spelledOut = IntStream.range(0, BATCHES)
                .filter(i ->
                        ids.subList(i * ROWS + 2_000, i * ROWS + 2_020).stream().allMatch(stored::contains))
                .count();
        assertThat(spelledOut).as("batches that were not compressed").isGreaterThan(BATCHES / 4);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30, 99, 101, 500})
    void aFileGrowsByFourPercentAtMostAndNotAtAllWhereSnappyDoesWell(int savedOfThousand) {
        SnappyBudget.Pages column = new SnappyBudget().newPages();
        int compressed = 100_000 - 100 * savedOfThousand;
        int left = 0;
        for (int page = 0; page < 1000; page++) {
            if (column.leavesAsItIs(100_000)) {
                left++;
            } else {
                column.compressed(100_000, compressed);
            }
        }
        assertThat(left * (100_000.0 - compressed)).isLessThanOrEqualTo(0.04 * 1000 * compressed);
        assertThat(left > 300).isEqualTo(savedOfThousand == 30 || savedOfThousand == 99);
    }

    @Test
    void aColumnThatBeginsToCompressWellIsSoonCompressedAgain() {
        SnappyBudget.Pages column = new SnappyBudget().newPages();
        column.compressed(100_000, 98_000);

        assertThat(IntStream.range(0, 1000)
                        .takeWhile(page -> column.leavesAsItIs(100_000))
                        .count())
                .isBetween(1L, 24L);
    }

    @Test
    void aPageIsNotJudgedByAMuchSmallerOne() {
        SnappyBudget budget = new SnappyBudget();
        budget.newPages().compressed(100_000_000, 50_000_000);
        SnappyBudget.Pages column = budget.newPages();
        column.compressed(1000, 980);
        assertThat(column.leavesAsItIs(1000)).isFalse();
        column.compressed(100_000, 98_000);
        assertThat(column.leavesAsItIs(300_000)).isFalse();
        assertThat(column.leavesAsItIs(100_000)).isTrue();
    }
}
