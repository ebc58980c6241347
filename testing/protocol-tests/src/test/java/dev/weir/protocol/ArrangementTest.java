package dev.weir.protocol;

import static dev.weir.protocol.Life.row;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.compaction.TableReport;
import dev.weir.formats.Cells;
import dev.weir.formats.Indexing;
import dev.weir.formats.StoredFile;
import dev.weir.formats.file.DataFiles;
import dev.weir.ledger.replace.Limits;
import dev.weir.ledger.replace.Outcome;
import dev.weir.model.Location;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What compaction does beside merging: sorting, bloom filters, a Hive table's key, and merging rejects. */
class ArrangementTest {
    @TempDir
    Path directory;

    private Life life;

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void aPartitionIsSortedThroughDiskIntoFilesThatDoNotOverlap(Life.Format format) throws IOException {
        life = new Life(directory, format, "compaction: {sort-by: [kind, id], bloom-filters: [id], target-size: 1MB}");
        Random random = new Random(1);
        for (int file = 0; file < 3; file++) {
            int first = file * 10_000;
            life.commit(IntStream.range(first, first + 10_000)
                    .mapToObj(id -> row(
                            id,
                            "10:10",
                            id % 1000 == 0 ? "" : "\"kind\":\"" + new BigInteger(400, random).toString(36) + "\""))
                    .toArray(String[]::new));
        }
        List<Long> ids = life.world.query();

        life.finish();

        assertThat(life.world.query()).isEqualTo(ids);
        List<List<String>> kinds = life.files().stream()
                .map(file -> values(file, "kind").stream()
                        .map(kind -> kind.equals("null") ? "" : kind)
                        .toList())
                .sorted(comparing(inFile -> inFile.get(0)))
                .toList();
        assertThat(kinds).hasSizeGreaterThan(1);
        assertThat(kinds.stream().flatMap(List::stream).toList()).isSorted();
        for (Path file : life.files()) {
            assertThat(indexing(file))
                    .isEqualTo(new Indexing(
                            List.of(
                                    new Indexing.SortKey(List.of("kind"), false, true),
                                    new Indexing.SortKey(List.of("id"), false, true)),
                            Set.of(List.of("id"))));
        }
        assertThat(life.finish().get(0).partitions()).as("it is sorted once").isEmpty();
        life.verify();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void aMergeKeepsTheOrderAndTheBloomFiltersThatItsInputsDeclare(String storedAs) throws IOException {
        life = new Life(
                directory,
                Life.Format.HIVE,
                "stored-as: " + storedAs,
                "compaction: {sort-by: [id], bloom-filters: [kind]}");
        life.commit(row(5, "10:10", "\"kind\":\"a\""), row(1, "10:10", ""));
        life.commit(row(3, "11:10", "\"kind\":\"b\""), row(0, "11:10", ""));
        life.finish();
        Indexing declared = indexing(life.files().get(0));
        Path other = Files.createDirectories(directory.resolve("other"));
        for (Path file : life.files()) {
            Files.copy(file, other.resolve("theirs-" + UUID.randomUUID()))
                    .toFile()
                    .setLastModified(0);
        }

        life.world
                .compactor(life.world.othersTable(Location.parse(other.toString()), Optional.empty()))
                .run(Limits.NONE);

        try (Stream<Path> files = Files.list(other)) {
            List<Path> found = files.filter(Files::isRegularFile).toList();
            assertThat(found).hasSize(1);
            Path merged = found.get(0);
            assertThat(declared.bloomFilters()).containsExactly(List.of("kind"));
            assertThat(indexing(merged)).isEqualTo(declared);
            if (storedAs.equals("parquet")) {
                assertThat(numbers(merged, "id")).containsExactly(0L, 1L, 3L, 5L);
            } else {
                assertThat(numbers(merged, "id"))
                        .as("ORC declares no order")
                        .isIn(List.of(1L, 5L, 0L, 3L), List.of(0L, 3L, 1L, 5L));
            }
        }
    }

    @Test
    void aSortLandsWhileTheJobUpdatesItsRows() throws IOException {
        life = new Life(directory, Life.Format.ICEBERG, "key: {columns: [id]}", "compaction: {sort-by: [kind]}");
        life.commit(row(0, "10:10", "\"kind\":\"z\""), row(1, "10:10", "\"kind\":\"m\""));
        life.commit(row(2, "10:10", "\"kind\":\"a\""), row(3, "10:10", "\"kind\":\"n\""));
        life.world.pass(Duration.ofHours(2));

        TableReport report = life.world
                .compactor(life.world.table, life.world, () -> life.commit(row(0, "10:10", "\"kind\":\"new\"")))
                .run(Limits.NONE);

        assertThat(report.partitions()).extracting(Outcome::state).containsExactly(Outcome.State.COMPACTED);
        assertThat(life.read("kind")).containsExactlyInAnyOrder("new", "m", "a", "n");
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    @Tag(Sweep.TAG)
    void aSortAndAMergeOfRejectsThatAreCutOffBeforeSomeCallAreFinished(Life.Format format) throws IOException {
        Sweep.over(call -> {
            life = new Life(directory, format, "compaction: {sort-by: [id]}");
            life.commit(row(2, "10:10", ""), "bad", row(0, "10:20", ""));
            life.commit(row(1, "10:30", ""), "worse");
            life.world.pass(Duration.ofDays(1));
            life.allowAnswers(List.of(List.of(0L, 1L, 2L), List.of(0L, 1L, 2L, 3L)));
            Faults faults = Sweep.crashAt(call);
            Faults.surviving(() -> life.finish(faults));
            life.assertAnswerIsAllowed();
            life.commit(row(3, "10:40", ""));

            life.finish();
            life.finish();

            assertThat(life.files()).singleElement().satisfies(file -> assertThat(numbers(file, "id"))
                    .containsExactly(0L, 1L, 2L, 3L));
            assertThat(life.rejectedOffsets()).containsExactly(1L, 4L);
            assertThat(life.world.table.rejectFiles("dt=2026-01-31")).hasSize(1);
            life.verify();
            return faults;
        });
    }

    @Test
    void aDamagedFileOfRejectsStopsNoMergeOfRows() throws IOException {
        life = new Life(directory, Life.Format.HIVE);
        life.commit(row(0, "10:10", ""), "bad");
        life.commit(row(1, "10:30", ""), "worse");
        Path damaged = Path.of(
                life.world.table.rejectFiles("dt=2026-01-31").get(0).location().path());
        Files.write(damaged, new byte[(int) Files.size(damaged)]);
        life.world.pass(Duration.ofDays(1));

        assertThat(life.world.compact(Faults.none()).partitions())
                .extracting(Outcome::partition, Outcome::state)
                .containsExactly(
                        tuple(World.hour(10), Outcome.State.WAITING),
                        tuple("the rejects of dt=2026-01-31", Outcome.State.FAILED));
    }

    @Test
    void aHiveTableKeepsTheFirstRowOfEachKeyInAPartition() throws IOException {
        withRepeats();

        assertThat(life.finish().get(0).partitions().get(0).detail()).contains("2 repeats dropped");
        assertThat(life.read("kind")).containsExactlyInAnyOrder("first", "first", "other hour");
        life.commit(row(1, "10:50", "\"kind\":\"late\""), row(2, "10:50", "\"kind\":\"first\""));
        life.finish();

        assertThat(life.read("kind")).containsExactlyInAnyOrder("first", "first", "first", "other hour");
        assertThat(life.rejectedOffsets()).as("those without a key").containsExactly(3L, 6L);
        assertThat(life.world.state().rewrites().removals().repeats()).isEqualTo(3);
        life.verify();
        life.reload(Faults.none(), "10", "11");
        life.finish();
        life.finish();
        assertThat(life.read("kind")).hasSize(4).doesNotContain("late", "second");
        assertThat(life.world.state().rewrites().removals().repeats()).isEqualTo(3);
        life.verify();
    }

    @Test
    @Tag(Sweep.TAG)
    void droppingRepeatsThatIsCutOffBeforeSomeCallIsFinishedWhileALateRowComes() throws IOException {
        Sweep.over(call -> {
            withRepeats();
            life.allowAnswers(Life.withAndWithout(0, List.of(0L, 0L, 1L, 1L, 1L), List.of(0L, 1L, 1L)));
            Faults faults = Sweep.crashAt(call);
            Faults.surviving(() -> life.finish(faults));
            life.assertAnswerIsAllowed();
            life.commit(row(0, "10:50", "\"kind\":\"late\""));

            life.finish();
            life.finish();

            assertThat(life.read("kind")).containsExactlyInAnyOrder("first", "first", "other hour");
            life.verify();
            return faults;
        });
    }

    private void withRepeats() throws IOException {
        life = new Life(directory, Life.Format.HIVE, "key: {columns: [id], keep: first}");
        String noKey = "{\"ts\":\"2026-01-31T10:10:00Z\",\"kind\":\"no key\"}";
        life.commit(
                row(0, "10:10", "\"kind\":\"first\""),
                row(1, "10:10", "\"kind\":\"first\""),
                row(0, "10:20", "\"kind\":\"second\""),
                noKey);
        life.commit(row(1, "10:30", "\"kind\":\"second\""), row(1, "11:30", "\"kind\":\"other hour\""), noKey);
    }

    private static List<String> values(Path file, String column) {
        return Query.values(file, column, field -> field.getName().equals(column));
    }

    /** In the order in which a file of either format has them. */
    private static List<Long> numbers(Path file, String column) throws IOException {
        List<Long> found = new ArrayList<>();
        try (StoredFile stored = DataFiles.open(Files.newByteChannel(file))) {
            Cells rows = stored.cells(null);
            Cells.Cell cell = rows.cell(List.of(column));
            while (rows.next()) {
                cell.addTo(new Cells.Sink() {
                    @Override
                    public void addNumber(long value) {
                        found.add(value);
                    }

                    @Override
                    public void addDecimal(BigInteger unscaled) {
                        throw new AssertionError("not a whole number");
                    }

                    @Override
                    public void addBytes(byte[] bytes, int from, int to) {
                        throw new AssertionError("not a whole number");
                    }
                });
            }
        }
        return found;
    }

    private static Indexing indexing(Path file) throws IOException {
        try (StoredFile stored = DataFiles.open(Files.newByteChannel(file))) {
            return stored.indexing().indexing();
        }
    }
}
