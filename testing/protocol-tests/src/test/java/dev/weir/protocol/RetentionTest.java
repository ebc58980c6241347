package dev.weir.protocol;

import static dev.weir.protocol.Life.row;
import static java.util.Comparator.naturalOrder;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.compaction.TableReport;
import dev.weir.compaction.rewrite.Expiry;
import dev.weir.ledger.TableState;
import dev.weir.ledger.replace.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class RetentionTest {
    @TempDir
    Path directory;

    private Life life;

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void itDropsWholePeriodsWithTheirStateAndLaterTheirFiles(Life.Format format) throws IOException {
        withOldHours(format);
        long head = life.world.state().head();
        Expiry expected = new Expiry(LocalDateTime.parse("2026-01-31T11:00"), 2, 2, 3);

        assertThat(life.world
                        .compactor(life.world.table)
                        .dryRun(Limits.NONE)
                        .rewrites()
                        .expiry())
                .isEqualTo(expected);
        assertThat(life.world.state().head()).isEqualTo(head);
        assertThat(life.world.query()).hasSize(4);
        List<Path> old = life.files();

        assertThat(life.world.compact(Faults.none()).rewrites().expiry()).isEqualTo(expected);

        assertThat(life.world.query()).containsExactly(3L);
        assertThat(old).as("for the queries that are running").allMatch(Files::exists);
        assertThat(life.world.state().periods().firstKey()).isEqualTo(expected.before());
        assertThat(life.world
                        .standing()
                        .period(LocalDateTime.parse("2026-01-31T10:00"))
                        .waitsFor())
                .contains("`retention` has dropped it");
        life.verify();
        life.world.edit("retention: 3h", "retention: 3000d");
        life.world.setClock(Instant.now().plus(Duration.ofDays(30)).toString());
        life.world.compact(Faults.none());
        assertThat(old.stream().filter(Files::exists)).hasSize(1);
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void anOlderEventIsThenARejectEvenIfItWasBeingWritten(Life.Format format) throws IOException {
        withOldHours(format);
        Job job = life.world.startJob();
        life.world.kafka.send(0, row(9, "10:50", ""));
        job.read(0);

        life.world.compact(Faults.none());
        job.commit();
        life.commit(row(10, "09:50", ""), row(11, "11:50", ""));

        assertThat(life.world.query()).containsExactly(3L, 11L);
        assertThat(life.read(life.world.table.name().rejects(), "reason"))
                .hasSize(2)
                .allMatch(reason -> reason.contains("`retention` has dropped"));
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    @Tag(Sweep.TAG)
    void anExpiryThatIsCutOffBeforeSomeCallIsFinishedWhileLateRowsCome(Life.Format format) throws IOException {
        Sweep.over(call -> {
            withOldHours(format);
            life.edit("min-age: 3000d", "min-age: 3000d, grace: 1m");
            life.allowAnswers(List.of(
                    List.of(0L, 1L, 2L, 3L),
                    List.of(3L),
                    List.of(0L, 1L, 2L, 3L, 10L),
                    List.of(0L, 1L, 2L, 3L, 11L),
                    List.of(0L, 1L, 2L, 3L, 10L, 11L),
                    List.of(3L, 11L)));
            Faults faults = Sweep.crashAt(call);
            // The first run drops the partitions, and one after the grace period deletes their files.
            Faults.surviving(() -> {
                life.finish(faults);
                life.finish(faults);
            });
            life.assertAnswerIsAllowed();
            life.commit(row(10, "10:50", ""), row(11, "11:50", ""));
            assertThat(life.world.query()).isIn(List.of(0L, 1L, 2L, 3L, 10L, 11L), List.of(3L, 11L));
            life.finish();
            life.finish();

            assertThat(life.world.query()).containsExactly(3L, 11L);
            assertThat(life.world.path("dt=2026-01-31/hr=10")).doesNotExist();
            assertThat(life.world.partitions(life.world.table.name()).keySet())
                    .doesNotContain(World.hour(9), World.hour(10));
            life.verify();
            return faults;
        });
    }

    @Test
    void itStopsAtAPeriodThatIsNotSealed() throws IOException {
        life = new Life(directory, Life.Format.HIVE, "retention: 1d");
        life.commit(row(0, "12:10", ""), row(1, "13:05", ""));
        life.world.pass(Duration.ofDays(2));

        TableReport report = life.world.compact(Faults.none());

        assertThat(report.remark()).isEqualTo("Retention stops at dt=2026-01-31/hr=13, as it is not sealed yet.");
        assertThat(life.world.query()).containsExactly(1L);
    }

    /** Three years in the long run. Each day has a row, a reject and a run of {@code weir compact}. */
    @ParameterizedTest
    @MethodSource("formatsToAge")
    void aTableIsAsLargeLaterAsAfterTwoMonths(Life.Format format) throws IOException {
        life = new Life(directory, format, "retention: 30d", "rejects: {retention: 30d, guard: false}");
        // Iceberg stamps its snapshots with the real time.
        life.world.setClock(Instant.now()
                .truncatedTo(ChronoUnit.DAYS)
                .plus(Duration.ofHours(36))
                .toString());
        life.edit(
                format == Life.Format.HIVE ? ", {name: hr, from: ts, pattern: HH}" : "hour(ts)",
                format == Life.Format.HIVE ? "" : "day(ts)");
        Footprint early = liveFor(70);

        Footprint later = liveFor(Sweep.IS_LONG ? 3 * 365 - 70 : 70);

        System.out.println(format + " after 70 days: " + early + "; at the end: " + later);
        assertThat(later.inMemory).isEqualTo(early.inMemory);
        assertThat(later.files).isLessThanOrEqualTo(early.files + 5);
        assertThat(later.summaryBytes)
                .as("only its numbers have more digits")
                .isBetween(1L, early.summaryBytes * 21 / 20);
        assertThat(later.readAtStart).isLessThanOrEqualTo(110);
        life.verify();
    }

    static List<Life.Format> formatsToAge() {
        return Sweep.IS_LONG ? List.of(Life.Format.values()) : List.of(Life.Format.HIVE);
    }

    /** @param files all but the ledger's, which folds them a thousand at a time */
    private record Footprint(long inMemory, long summaryBytes, long files, long readAtStart) {}

    private Footprint liveFor(int days) throws IOException {
        for (int day = 0; day < days; day++) {
            life.world.pass(Duration.ofDays(1));
            life.commit(row(day, life.world.instant().toString(), ""), "not JSON");
            assertThat(life.world.compact(Faults.none()).isTrouble()).isFalse();
        }
        TableState state = life.world.state();
        List<String> calls = new ArrayList<>();
        life.world.table(Faults.recording(calls)).loadLedger();
        List<Path> files = life.everyFile();
        return new Footprint(
                state.partitions().size()
                        + state.periods().size()
                        + state.rejectDays().size(),
                Files.size(files.stream()
                        .filter(file -> file.toString().endsWith(".summary.json"))
                        .max(naturalOrder())
                        .orElseThrow()),
                files.stream()
                        .filter(file -> !file.toString().contains("/ledger/"))
                        .count(),
                calls.size());
    }

    /** Hours 9 and 10 ended over three hours ago. */
    private void withOldHours(Life.Format format) throws IOException {
        life = new Life(directory, format, "retention: 3h", "compaction: {min-age: 3000d}");
        life.commit(row(0, "09:10", ""), row(1, "10:10", ""), row(2, "10:20", ""), row(3, "11:10", ""));
        life.world.setClock("14:30");
    }
}
