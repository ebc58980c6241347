package dev.weir.protocol;

import static dev.weir.protocol.Life.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.compaction.RequestOutcome;
import dev.weir.compaction.TableReport;
import dev.weir.model.Counts;
import dev.weir.operations.rejects.RejectFiles;
import dev.weir.operations.rejects.Replayer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReloadTest {
    private static final List<Long> OLD_IDS = List.of(0L, 1L, 2L, 4L, 5L);
    private static final List<Long> NEW_IDS = List.of(0L, 1L, 3L, 4L, 5L, 6L);
    private static final long FIRST_LATE_ID = 100;

    @TempDir
    Path directory;

    private Life life;
    private final List<Long> late = new ArrayList<>();

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void itReplacesThePeriodsRowsAndRejectsAndNoOthers(Life.Format format) throws IOException {
        mendedMapping(format);
        int revision = life.world
                .state()
                .periods()
                .get(LocalDateTime.parse("2026-01-31T10:00"))
                .revision();

        RequestOutcome outcome = only(life.reload(Faults.none(), "09", "12"));

        assertThat(outcome.state()).isEqualTo(RequestOutcome.State.DONE);
        assertThat(outcome.before()).isEqualTo(new Counts(5, 3, 2, 0));
        assertThat(outcome.after()).isEqualTo(new Counts(5, 4, 1, 0));
        assertThat(life.world
                        .state()
                        .periods()
                        .get(LocalDateTime.parse("2026-01-31T10:00"))
                        .revision())
                .isEqualTo(revision + 1);
        assertReloaded();
        life.finish();
        assertReloaded();
    }

    @Test
    void aCatalogThatHasMovedOnlySomePartitionsIsMadeToMoveTheRest() throws IOException {
        mendedMapping(Life.Format.HIVE);
        life.world.metastore.movesOnlyOne = true;
        Faults.dying(() -> life.reload(Faults.none(), "09", "12"));
        assertThat(life.world.query()).isNotIn(OLD_IDS, NEW_IDS);

        life.world.compact(Faults.none());

        assertReloaded();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void aLaterReplayAndASecondReloadRepeatNothing(Life.Format format) throws IOException {
        mendedMapping(format);
        life.reload(Faults.none(), "09", "12");
        life.finish();
        life.edit("from: right", "from: absent");

        new Replayer(new RejectFiles(life.world.table, LocalDate.MIN), life.world).replay();
        assertThat(life.world.query()).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L);
        assertThat(only(life.reload(Faults.none(), "10", "11")).after()).isEqualTo(new Counts(3, 3, 0, 0));

        life.finish();
        assertThat(life.world.query()).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L);
        assertThat(life.rejectedOffsets()).containsExactly(7L);
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    @Tag(Sweep.TAG)
    void aReloadThatIsCutOffBeforeSomeCallIsFinishedWhileALateRowStays(Life.Format format) throws IOException {
        Sweep.over(call -> {
            mendedMapping(format);
            life.allowAnswers(Life.withAndWithout(FIRST_LATE_ID, OLD_IDS, NEW_IDS));
            Faults faults = Sweep.crashAt(call);
            Faults.surviving(() -> {
                life.reload(faults, "09", "12");
                life.finish(faults);
            });
            life.assertAnswerIsAllowed();
            commitLateRow();
            assertOldOrNew();
            if (life.world.state().rewrites().round() == 0
                    && (call % 2 == 0
                            || life.world.state().rewrites().requests().isEmpty())) {
                life.reload(Faults.none(), "09", "12");
            }
            life.finish();
            assertReloaded();
            return faults;
        });
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void aReloadThatIsOvertakenBeforeSomeCallHasOneEffect(Life.Format format) throws IOException {
        Sweep.over(call -> {
            mendedMapping(format);
            Faults faults = Faults.pauseAt(call, () -> {
                commitLateRow();
                life.finish();
                assertOldOrNew();
            });
            life.reload(faults, "09", "12");
            assertOldOrNew();
            life.finish();
            assertReloaded();
            return faults;
        });
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void queriesSeeTheOldRowsOrTheNewAtEveryCall(Life.Format format) throws IOException {
        mendedMapping(format);
        Random random = new Random(1);
        Faults watched = Faults.beforeEachCall(() -> {
            if (random.nextInt(25) == 0) {
                commitLateRow();
            }
            assertOldOrNew();
        });

        life.reload(watched, "09", "12");
        life.finish(watched);

        assertThat(late).isNotEmpty();
        assertReloaded();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void itFillsANewColumnForOldRows(Life.Format format) throws IOException {
        life = new Life(directory, format);
        life.commit(row(0, "10:10", "\"city\":\"Oslo\""), row(1, "11:10", "\"city\":\"Lima\""));
        life.edit("ts TIMESTAMP]", "ts TIMESTAMP, city STRING]");

        life.reload(Faults.none(), "10", "11");

        assertThat(life.read("city")).containsExactlyInAnyOrder("Oslo", "null");
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void itRefusesBeforeAnyEntryWhatKafkaNoLongerHasOrNeverHad(Life.Format format) throws IOException {
        mendedMapping(format);
        long head = life.world.state().head();

        assertThatThrownBy(() -> life.reload(Faults.none(), "20", "22"))
                .hasMessageContaining("has had no record of them");
        assertThatThrownBy(() -> life.reload(Faults.none(), "11", "10"))
                .hasMessageContaining("--to must come after --from");
        life.world.kafka.deleteBefore(0, 1);
        assertThatThrownBy(() -> life.reload(Faults.none(), "09", "12"))
                .hasMessageContaining("Kafka no longer has all of offsets 0-");
        life.world.edit("kind STRING", "kind STRING, more INT");
        assertThatThrownBy(() -> life.reload(Faults.none(), "09", "12"))
                .hasMessageContaining("Start `weir ingest` with this file first");

        assertThat(life.world.state().head()).isEqualTo(head);
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void itRefusesATopicThatHasLostARecordInTheMiddle(Life.Format format) throws IOException {
        mendedMapping(format);
        life.world.kafka.compactAway(0, 1);

        assertRefused(life.reload(Faults.none(), "09", "12"), "no longer has every record");
        assertThat(life.world.query()).isEqualTo(OLD_IDS);
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void rowsThatChangePeriodNeedBothPeriodsReloaded(Life.Format format) throws IOException {
        life = new Life(directory, format).edit("ts TIMESTAMP]", "{name: ts, type: TIMESTAMP, from: ts}]");
        life.commit(
                row(0, "09:10", "\"real\":\"2026-01-31T10:10:00Z\""),
                row(1, "10:10", "\"real\":\"2026-01-31T11:10:00Z\""),
                row(2, "11:10", "\"real\":\"2026-01-31T12:10:00Z\""));
        life.edit("from: ts}]", "from: real}]");

        assertRefused(life.reload(Faults.none(), "10", "12"), "another period");
        assertRefused(life.reload(Faults.none(), "09", "12"), "finds only 2 records");
        assertThat(only(life.reload(Faults.none(), "09", "13")).after()).isEqualTo(new Counts(3, 3, 0, 0));

        life.finish();
        assertThat(life.world.query()).containsExactly(0L, 1L, 2L);
        assertThat(life.world
                        .state()
                        .periods()
                        .get(LocalDateTime.parse("2026-01-31T09:00"))
                        .rows())
                .isZero();
        life.verify();
    }

    @Test
    void aCompactorWithAnotherPipelineFileLeavesItOpen() throws IOException {
        mendedMapping(Life.Format.HIVE);
        life.world.compactor(life.world.table).requests().reload(life.periods("09", "12"));
        life.world.edit("from: right", "from: wrong");

        RequestOutcome outcome = only(life.world.compact(Faults.none()));

        assertThat(outcome.state()).isEqualTo(RequestOutcome.State.FAILED);
        assertThat(outcome.detail()).contains("other columns or rules");
        assertThat(life.world.query()).isEqualTo(OLD_IDS);
    }

    @Test
    void oneThatKafkaCanNoLongerServeEndsWhateverThePipelineFileIs() throws IOException {
        mendedMapping(Life.Format.HIVE);
        life.world.compactor(life.world.table).requests().reload(life.periods("09", "12"));
        life.world.edit("from: right", "from: wrong");
        life.world.kafka.deleteBefore(0, 1);

        assertThat(only(life.world.compact(Faults.none())).state()).isEqualTo(RequestOutcome.State.REFUSED);
        assertThat(life.world.state().rewrites().requests()).isEmpty();
    }

    @Test
    void itWaitsForAnOpenCompaction() throws IOException {
        mendedMapping(Life.Format.HIVE);
        life.world.pass(Duration.ofHours(2));
        assertThat(life.world.compact(Faults.none()).partitions()).isNotEmpty();

        assertThat(only(life.reload(Faults.none(), "09", "12")).state()).isEqualTo(RequestOutcome.State.WAITING);

        life.finish();
        assertReloaded();
    }

    @Test
    void aTableWithAKeyIsRefused() throws IOException {
        life = new Life(directory, Life.Format.ICEBERG, "key: {columns: [id]}");
        life.commit(row(0, "10:10", ""));

        assertThatThrownBy(() -> life.reload(Faults.none(), "10", "11")).hasMessageContaining("has a key");
    }

    /** Hours 9 to 11 are to be reloaded. Row 2 then becomes a reject, and rejects 3 and 6 rows, the second in a new partition. */
    private void mendedMapping(Life.Format format) throws IOException {
        late.clear();
        life = new Life(directory, format).edit("ts TIMESTAMP]", "ts TIMESTAMP, {name: n, type: INT, from: wrong}]");
        String good = "\"wrong\":1,\"right\":2";
        String mended = "\"wrong\":\"x\",\"right\":2";
        life.world.kafka.send(1, row(5, "08:10", good));
        life.commit(row(0, "10:10", good), row(1, "11:10", good), row(6, "09:10", mended), row(4, "12:10", good));
        life.commit(
                row(2, "10:20", "\"wrong\":1,\"right\":\"x\""),
                row(3, "10:30", mended),
                row(7, "12:20", mended),
                "not JSON");
        life.edit("from: wrong", "from: right");
    }

    private void commitLateRow() throws IOException {
        late.add(FIRST_LATE_ID + late.size());
        life.commit(row(late.get(late.size() - 1), late.size() % 2 == 0 ? "09:40" : "10:40", "\"right\":3"));
    }

    private void assertOldOrNew() throws IOException {
        assertThat(life.world.query()).isIn(withLate(OLD_IDS), withLate(NEW_IDS));
    }

    private void assertReloaded() throws IOException {
        assertThat(life.world.query()).isEqualTo(withLate(NEW_IDS));
        assertThat(life.read("n"))
                .filteredOn(value -> !value.equals("3"))
                .containsExactlyInAnyOrder("2", "2", "2", "2", "1", "1");
        assertThat(life.rejectedOffsets()).containsExactly(4L, 6L, 7L);
        assertThat(life.world.state().totals().rejects()).isEqualTo(3);
        life.verify();
    }

    private void assertRefused(TableReport report, String reason) throws IOException {
        assertThat(only(report).state()).isEqualTo(RequestOutcome.State.REFUSED);
        assertThat(only(report).detail()).contains(reason);
        assertThat(life.world.state().rewrites().requests()).isEmpty();
        life.verify();
    }

    private List<Long> withLate(List<Long> ids) {
        return Stream.concat(ids.stream(), late.stream()).toList();
    }

    private static RequestOutcome only(TableReport report) {
        assertThat(report.rewrites().requests()).hasSize(1);
        return report.rewrites().requests().get(0);
    }
}
