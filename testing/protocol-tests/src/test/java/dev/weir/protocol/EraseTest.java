package dev.weir.protocol;

import static dev.weir.protocol.Life.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.compaction.Compactor;
import dev.weir.compaction.RequestOutcome;
import dev.weir.compaction.TableReport;
import dev.weir.compaction.erase.Eraser;
import dev.weir.compaction.erase.ErasureReport;
import dev.weir.ledger.Effect;
import dev.weir.ledger.Removals;
import dev.weir.ledger.replace.Limits;
import dev.weir.operations.rejects.RejectFiles;
import dev.weir.operations.rejects.Replayer;
import dev.weir.storage.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EraseTest {
    /** The greatest of its column, so that statistics have it too. */
    private static final String SECRET = "zz-secret";

    private static final List<Long> OLD_IDS = List.of(0L, 1L, 2L, 3L, 4L);
    private static final List<Long> NEW_IDS = List.of(0L, 3L, 4L);

    private static final long FIRST_LATE_ID = 100;

    @TempDir
    Path directory;

    private Life life;
    private final List<Long> late = new ArrayList<>();

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void afterAnErasureAReplayAndAReloadNoFileHoldsTheValue(Life.Format format) throws IOException {
        withSecrets(format);
        life.finish();
        life.world.kafka.send(0, row(50, "10:50", kind(SECRET)));
        life.world.startJob().read(0).prepareCommit();
        assertThat(Traces.of(SECRET, life.everyFile()))
                .anyMatch(file -> file.toString().contains("/ledger/"))
                .anyMatch(file -> file.toString().endsWith(format == Life.Format.HIVE ? ".staged" : ".avro"));

        assertThat(life.erase(Faults.none(), "kind", SECRET)
                        .rewrites()
                        .requests()
                        .get(0)
                        .state())
                .isEqualTo(RequestOutcome.State.HIDDEN);
        assertThat(life.world.query()).isEqualTo(NEW_IDS);
        ErasureReport report = report(life.finish());
        assertThat(Traces.of(SECRET, life.everyFile())).isEmpty();

        assertThat(List.of(report.erasedRows(), report.erasedRejects())).containsExactly(2L, 2L);
        assertThat(report.left()).isEmpty();
        assertThat(report.beyondReach().get(0)).contains("Kafka", "events");
        life.commit();
        life.edit("from: n", "from: absent");
        new Replayer(new RejectFiles(life.world.table, LocalDate.MIN), life.world).replay();
        assertThat(life.reload(Faults.none(), "09", "13")
                        .rewrites()
                        .requests()
                        .get(0)
                        .state())
                .isEqualTo(RequestOutcome.State.DONE);
        life.finish();
        assertThat(life.world.query()).containsExactly(0L, 3L, 4L, 6L);
        assertThat(Traces.of(SECRET, life.everyFile())).isEmpty();
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    @Tag(Sweep.TAG)
    void anErasureThatIsCutOffBeforeSomeCallIsFinishedWhileLateRowsCome(Life.Format format) throws IOException {
        Sweep.over(call -> {
            withSecrets(format);
            life.allowAnswers(Life.withAndWithout(FIRST_LATE_ID, OLD_IDS, NEW_IDS));
            Faults faults = Sweep.crashAt(call);
            Faults.surviving(() -> {
                life.erase(faults, "kind", SECRET);
                life.finish(faults);
            });
            life.assertAnswerIsAllowed();
            commitLateRow();
            assertOldOrNew();
            if (life.world.state().rewrites().erasures().isEmpty() || call % 2 == 0) {
                life.erase(Faults.none(), "kind", SECRET);
            }
            life.finish();
            assertErased();
            return faults;
        });
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void anErasureThatIsOvertakenBeforeSomeCallHasOneEffect(Life.Format format) throws IOException {
        Sweep.over(call -> {
            withSecrets(format);
            Faults faults = Faults.pauseAt(call, () -> {
                commitLateRow();
                life.finish();
                assertOldOrNew();
            });
            life.erase(faults, "kind", SECRET);
            assertOldOrNew();
            life.finish();
            assertErased();
            return faults;
        });
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void queriesSeeAllItsRowsOrNoneAtEveryCall(Life.Format format) throws IOException {
        withSecrets(format);
        Random random = new Random(1);
        Faults watched = Faults.beforeEachCall(() -> {
            if (random.nextInt(40) == 0) {
                commitLateRow();
            }
            assertOldOrNew();
        });

        life.erase(watched, "kind", SECRET);
        life.finish(watched);

        assertThat(late).isNotEmpty();
        assertErased();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void itReadsOnlyWhatFootersAllowAndRewritesOnlyFilesThatHoldTheValue(Life.Format format) throws IOException {
        life = new Life(directory, format, "compaction: {bloom-filters: [id]}");
        // Each hour's ids span all the others', so only a bloom filter rules one out.
        for (int hour = 8; hour < 12; hour++) {
            int first = hour;
            life.commit(IntStream.range(0, 50)
                    .mapToObj(i -> row(first + 100L * i, "%02d:10".formatted(first), ""))
                    .toArray(String[]::new));
        }
        life.finish();
        life.commit(row(9_000, "12:10", ""));
        List<Path> before = life.files();
        Compactor compactor = life.world.compactor(life.world.table);
        long head = life.world.state().head();

        Eraser.Preview preview = compactor.requests().preview(Life.values(compactor, "ID", " 01009"));

        assertThat(life.world.state().head()).isEqualTo(head);
        assertThat(preview.rows()).isEqualTo(1);
        assertThat(preview.work()).isEqualTo(new Effect.Work(5, 1, 50, 0, List.of()));
        life.erase(Faults.none(), "id", "1009");
        assertThat(life.world.query()).hasSize(200).doesNotContain(1009L);
        assertThat(life.files().stream()
                        .map(EraseTest::stem)
                        .filter(before.stream().map(EraseTest::stem).toList()::contains))
                .hasSize(4);
        life.finish();
        assertThat(life.erase(Faults.none(), "id", "1109").isTrouble()).isFalse();
        assertThat(report(life.finish()).filesRead())
                .as("the copy kept its bloom filter")
                .isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void aLaterRecordWithTheValueIsStoredAgain(Life.Format format) throws IOException {
        withSecrets(format);
        life.erase(Faults.none(), "kind", SECRET);
        life.commit(row(20, "13:01", kind(SECRET)));
        life.finish();

        life.commit(row(21, "13:02", kind(SECRET)));

        assertThat(life.world.query()).containsExactly(0L, 3L, 4L, 21L);
        life.verify();
    }

    @Test
    void aReloadNeedsTheErasedColumnAndCountsNoErasedRecordForAMissingRow() throws IOException {
        withSecrets(Life.Format.ICEBERG);
        life.erase(Faults.none(), "kind", SECRET);
        life.finish();

        life.edit("kind STRING, ", "");
        assertThat(life.reload(Faults.none(), "10", "12")
                        .rewrites()
                        .requests()
                        .get(0)
                        .detail())
                .contains("no longer has that column");
        life.edit(
                "ts TIMESTAMP, ",
                "{name: ts, type: TIMESTAMP, from: absent}, {name: kind, type: STRING, stored: false}, ");
        assertThat(life.reload(Faults.none(), "10", "12")
                        .rewrites()
                        .requests()
                        .get(0)
                        .detail())
                .contains("cannot read the event time of 3 records");
        life.edit("from: absent}, {name: kind", "from: ts}, {name: kind");
        life.reload(Faults.none(), "10", "12");

        assertThat(life.world.state().rewrites().undone().rows()).isEqualTo(2);
        assertErased();
    }

    @Test
    void itNamesAPartitionWhosePlanWasAbandoned() throws IOException {
        withSecrets(Life.Format.HIVE);
        life.erase(Faults.none(), "kind", SECRET);
        life.world.delete("_weir/compactions/detours");

        assertThat(report(life.finish(Faults.none())).left())
                .isNotEmpty()
                .allMatch(sentence -> sentence.contains("erase again"));
    }

    @Test
    void aWrongColumnOrValueIsRefusedWithoutBeingQuoted() throws IOException {
        withSecrets(Life.Format.HIVE);
        long head = life.world.state().head();

        assertThatThrownBy(() -> life.erase(Faults.none(), "knid", SECRET))
                .hasMessageContaining("stores no column knid. Its columns are id, kind");
        assertThatThrownBy(() -> life.erase(Faults.none(), "ts", SECRET))
                .hasMessageContaining("goes by text or a whole number");
        assertThatThrownBy(() -> life.erase(Faults.none(), "id", "1", SECRET))
                .hasMessageContaining("place 1 is not a")
                .hasMessageNotContaining(SECRET);
        assertThatThrownBy(() -> life.erase(Faults.none(), "n", "2147483648")).hasMessageContaining("is not an");
        assertThatThrownBy(() -> life.erase(Faults.none(), "kind", " ")).hasMessageContaining("is empty");

        assertThat(life.world.state().head()).isEqualTo(head);
    }

    @Test
    void itErasesFromOrcByAFieldOfAStruct() throws IOException {
        life = new Life(directory, Life.Format.HIVE, "stored-as: orc")
                .edit("kind STRING", "\"user STRUCT<name:STRING,age:INT>\"");
        life.commit(
                row(0, "10:10", "\"user\":{\"name\":\"" + SECRET + "\"}"),
                row(1, "10:20", "\"user\":{\"name\":\"other\",\"age\":3}"),
                row(2, "10:30", ""));

        life.erase(Faults.none(), "user.name", SECRET);

        assertThat(report(life.finish()).erasedRows()).isEqualTo(1);
        assertThat(life.world.findings(Faults.none())).isEmpty();
        assertThat(Traces.of(SECRET, life.everyFile())).isEmpty();
        assertThat(Traces.of("other", life.everyFile())).hasSize(1);
    }

    @Test
    void itSaysThatAPartitionsNameKeepsTheValue() throws IOException {
        World world = new World(directory.resolve("by-kind"), 1, "partition-by: [kind]");
        world.sendKind(0, "09:10", SECRET);
        world.sendKind(0, "09:20", "other");
        world.startJob().advance();
        Compactor compactor = world.compactor(world.table);
        compactor.requests().erase(Life.values(compactor, "kind", SECRET));

        TableReport report = compactor.advance(new Limits(List.of(), 0, Instant.MAX, Duration.ZERO));

        assertThat(world.query()).containsExactly(1L);
        assertThat(report.isTrouble()).isTrue();
        assertThat(report(List.of(report)).left()).singleElement().asString().contains("partitioned by kind");
        assertThat(world.findings(Faults.none())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void itTakesTheReplacedRowsOfATableWithAKeyToo(int version) throws IOException {
        life = new Life(directory, Life.Format.ICEBERG, "key: {columns: [id]}");
        life.edit("properties: {", "properties: {format-version: " + version + ", ");
        life.commit(
                row(0, "10:10", kind(SECRET)),
                row(1, "10:20", kind(SECRET)),
                row(2, "10:30", kind("a")),
                row(3, "10:30", kind("a")));
        life.commit(row(0, "10:10", kind("b")), row(2, "10:30", kind("b")));

        life.erase(Faults.none(), "kind", SECRET);
        life.commit(row(3, "10:30", kind("c")));

        assertThat(report(life.finish()).erasedRows()).isEqualTo(1);
        assertThat(life.read("kind")).containsExactlyInAnyOrder("b", "b", "c");
        assertThat(Traces.of(SECRET, life.everyFile())).isEmpty();
        life.verify();
    }

    @Test
    void itNamesATagThatHoldsOldRows() throws IOException {
        withSecrets(Life.Format.ICEBERG);
        var table = life.world.iceberg.load(life.world.table.name());
        table.manageSnapshots()
                .createTag("audit", table.currentSnapshot().snapshotId())
                .commit();

        life.erase(Faults.none(), "kind", SECRET);
        List<TableReport> reports = life.finish(Faults.none());

        assertThat(report(reports).left()).singleElement().asString().contains("the tag audit");
        assertThat(reports).anyMatch(TableReport::isTrouble);
        assertThat(life.world.query()).isEqualTo(NEW_IDS);
    }

    /** Hour 11 has nothing but the value. Of the rejects, one has it in its column, and one in bytes that cannot be parsed. */
    private void withSecrets(Life.Format format) throws IOException {
        late.clear();
        life = new Life(directory, format).edit("ts TIMESTAMP]", "ts TIMESTAMP, {name: n, type: INT, from: n}]");
        life.commit(
                row(0, "10:10", kind("a")),
                row(1, "10:20", kind(SECRET) + ",\"seen-by-" + SECRET + "\":1"),
                row(2, "11:10", kind(SECRET)),
                row(5, "10:30", kind(SECRET) + ",\"n\":\"x\""),
                row(6, "10:30", kind("b") + ",\"n\":\"x\""));
        life.commit(row(3, "10:40", kind("b")), row(4, "12:10", kind("c")), "{\"kind\":" + SECRET);
    }

    private void commitLateRow() throws IOException {
        late.add(FIRST_LATE_ID + late.size());
        life.commit(row(late.get(late.size() - 1), late.size() % 2 == 0 ? "11:40" : "10:40", kind("late")));
    }

    private void assertOldOrNew() throws IOException {
        assertThat(life.world.query()).isIn(withLate(OLD_IDS), withLate(NEW_IDS));
    }

    private void assertErased() throws IOException {
        assertThat(life.world.query()).isEqualTo(withLate(NEW_IDS));
        assertThat(life.rejectedOffsets()).containsExactly(4L);
        assertThat(life.world.state().rewrites().removals()).isEqualTo(new Removals(2, 2, 0, 0));
        assertThat(Traces.of(SECRET, life.everyFile())).isEmpty();
        life.verify();
    }

    private List<Long> withLate(List<Long> ids) {
        return Stream.concat(ids.stream(), late.stream()).toList();
    }

    private static ErasureReport report(List<TableReport> reports) {
        return reports.stream()
                .flatMap(report -> report.rewrites().requests().stream())
                .map(RequestOutcome::report)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    private static String kind(String value) {
        return "\"kind\":\"" + value + "\"";
    }

    private static String stem(Path file) {
        return FileNames.stem(file.getFileName().toString());
    }
}
