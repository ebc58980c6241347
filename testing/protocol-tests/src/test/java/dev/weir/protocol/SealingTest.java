package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.catalog.hive.SuccessMarker;
import dev.weir.ledger.Seal;
import dev.weir.model.Counts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lateness is five minutes and {@code idle} ten, unless a test says otherwise. */
class SealingTest {
    @TempDir
    Path directory;

    @Test
    void aKafkaPartitionThatIsNeverWrittenHoldsAnHourOnlyUntilItIsIdle() throws IOException {
        World world = new World(directory, 3, HOURLY);
        world.setClock("12:10");
        world.send(0, "10:05", "11:30", "12:10");
        world.send(1, "10:40", "11:50", "12:09");
        Job job = world.startJob().advance();
        world.setClock("12:19");
        job.advance();
        assertThat(world.marked()).isEmpty();

        world.setClock("12:21");
        job.advance();

        assertThat(world.marked()).containsExactly(hour(10), hour(11));
        assertThat(world.success(hour(10)).orElseThrow())
                .extracting(SuccessMarker::rows, SuccessMarker::revision, SuccessMarker::sealedBy)
                .containsExactly(2L, 1, Seal.By.IDLENESS);
    }

    @Test
    void fiveRowsAreReadableAfterOneCommitAndSealedInSilence() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.setClock("10:06");
        world.send(0, "10:01", "10:02", "10:03", "10:04", "10:05");
        Job job = world.startJob().advance();
        assertThat(world.query()).hasSize(5);

        world.setClock("11:14");
        job.advance();
        assertThat(world.marked()).isEmpty();
        world.setClock("11:15");
        job.advance();
        assertThat(world.marked()).containsExactly(hour(10));
    }

    @Test
    void backlogIsNeverIdleness() throws IOException {
        World world = new World(directory, 2, HOURLY);
        world.setClock("2026-02-01T12:00:00Z");
        world.send(0, "10:10");
        world.send(1, "10:20", "2026-02-01T11:59:00Z", "2026-02-01T12:00:00Z");
        Job job = world.startJob().advance();
        world.send(0, "10:30");
        for (int stalled = 0; stalled < 5; stalled++) {
            world.pass(Duration.ofHours(1));
            job.read(1).commit();
        }
        assertThat(world.marked()).isEmpty();

        job.advance();
        world.pass(Duration.ofMinutes(11));
        job.advance();
        assertThat(world.success(hour(10)).orElseThrow())
                .extracting(SuccessMarker::rows, SuccessMarker::revision)
                .containsExactly(3L, 1);
    }

    @Test
    void anOpenTransactionHoldsItsHour() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.setClock("10:30");
        world.send(0, "10:10");
        world.kafka.beginTransaction(0);
        world.send(0, "10:20");
        Job job = world.startJob().advance();
        world.setClock("13:00");
        job.advance();
        assertThat(world.marked()).isEmpty();

        world.kafka.commitTransaction(0);
        job.advance();
        world.setClock("13:11");
        job.advance();
        assertThat(world.success(hour(10)).orElseThrow().rows()).isEqualTo(2);
    }

    @Test
    void aFailedFetchOfTheHighWatermarksIsNotIdleness() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.send(0, "10:00");
        Job job = world.startJob().advance();
        world.kafka.loseLeaders();
        world.setClock("13:00");
        job.advance();

        assertThat(world.marked()).isEmpty();
    }

    @Test
    void aSteadyFlowOfTombstonesDoesNotHoldAnHour() throws IOException {
        World world = new World(directory, 2, HOURLY);
        world.setClock("11:10");
        world.send(0, "10:10", "10:50", "11:10");
        Job job = world.startJob();
        for (int minute = 0; minute < 15; minute++) {
            job.read(0).read(1);
            world.kafka.send(1, null);
            job.commit();
            world.pass(Duration.ofMinutes(1));
        }

        assertThat(world.marked()).containsExactly(hour(10));
        assertThat(world.state().totals()).isEqualTo(new Counts(17, 3, 0, 14));
    }

    @Test
    void aRowFromTheFarFutureIsARejectAndSealsNothing() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.setClock("10:20");
        world.send(0, "10:20", "2093-01-01T00:00:00Z", "10:21");
        world.startJob().advance();

        assertThat(world.query()).containsExactly(0L, 2L);
        assertThat(world.state().totals().rejects()).isOne();
        assertThat(world.marked()).isEmpty();
    }

    @Test
    void aRowSomeHoursAheadIsStoredAndSealsNothing() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.setClock("10:20");
        world.send(0, "10:20", "15:00", "15:01");
        world.startJob().advance();

        assertThat(world.query()).hasSize(3);
        assertThat(world.marked()).isEmpty();
    }

    @Test
    void aLateRowRaisesRowsAndRevision() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.setClock("11:06");
        world.send(0, "10:10", "10:20", "11:05");
        Job job = world.startJob().advance();
        SuccessMarker first = world.success(hour(10)).orElseThrow();
        world.setClock("11:07");
        world.send(0, "10:30");
        job.advance();

        assertThat(first)
                .extracting(SuccessMarker::rows, SuccessMarker::revision, SuccessMarker::sealedBy)
                .containsExactly(2L, 1, Seal.By.DATA);
        assertThat(world.success(hour(10)).orElseThrow())
                .extracting(SuccessMarker::rows, SuccessMarker::revision, SuccessMarker::sealedAt)
                .containsExactly(3L, 2, first.sealedAt());
        assertThat(world.query()).isEqualTo(world.sentIds());
    }

    @Test
    void aDayInTokyoEndsAtThreeInTheAfternoonUtc() throws IOException {
        World world = new World(
                directory,
                1,
                "time-zone: Asia/Tokyo",
                "seal: {lateness: 0s, idle: 0s}",
                "partition-by: [{name: dt, from: ts, pattern: yyyy-MM-dd}]");
        world.setClock("2026-01-31T14:59:58Z");
        world.send(0, "14:59");
        Job job = world.startJob().advance();
        assertThat(world.marked()).isEmpty();
        world.setClock("15:00");
        job.advance();
        assertThat(world.marked()).containsExactly("dt=2026-01-31");

        world.setClock("16:30");
        world.send(0, "16:30");
        job.advance();
        assertThat(world.state().partitions()).containsOnlyKeys("dt=2026-01-31", "dt=2026-02-01");
    }

    @Test
    void aKafkaPartitionThatWasJustAddedHoldsTheHour() throws IOException {
        World world = new World(directory, 1, HOURLY);
        Job job = world.startJob();
        world.setClock("11:30");
        world.kafka.grow(2);
        world.send(1, "10:59");
        world.send(0, "10:10", "10:20", "11:30");
        job.advance();

        assertThat(world.marked()).isEmpty();
    }

    @Test
    void anEmptyHourIsSealedAndRegisteredButAnEmptyWeekIsNot() throws IOException {
        World world = new World(directory, 1, HOURLY);
        world.setClock("13:00");
        world.send(0, "2026-01-01T10:00:00Z", "10:10", "12:59");
        world.startJob().advance();

        assertThat(world.marked()).containsExactly("dt=2026-01-01/hr=10", hour(10), hour(11));
        assertThat(world.success(hour(11)).orElseThrow().rows()).isZero();
        assertThat(world.metastore.partitionsOf(world.table.name())).containsKey(hour(11));
    }

    @Test
    void silenceSealsNothingWhereIdleIsNever() throws IOException {
        World world = new World(directory, 1, HOURLY, "seal: {idle: never}");
        world.send(0, "10:00");
        Job job = world.startJob().advance();
        world.setClock("23:00");
        job.advance();

        assertThat(world.marked()).isEmpty();
    }

    @Test
    void aPeriodIsMarkedAsWellAsEachPartitionInIt() throws IOException {
        World world = new World(
                directory,
                1,
                "partition-by: [{name: hr, from: ts, pattern: yyyyMMddHH}, kind]",
                "commit: {register: on-seal}");
        world.setClock("11:10");
        world.sendKind(0, "10:10", "view");
        world.sendKind(0, "10:20", "");
        world.sendKind(0, "11:10", "view");
        world.startJob().advance();

        assertThat(world.marked())
                .containsExactly(
                        "hr=2026013110", "hr=2026013110/kind=__HIVE_DEFAULT_PARTITION__", "hr=2026013110/kind=view");
        assertThat(world.success("hr=2026013110").orElseThrow().rows()).isEqualTo(2);
        assertThat(world.query()).as("the open hour is not registered").containsExactly(0L, 1L);
    }
}
