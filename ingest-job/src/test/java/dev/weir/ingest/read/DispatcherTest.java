package dev.weir.ingest.read;

import static dev.weir.ingest.TwoTables.A;
import static dev.weir.ingest.TwoTables.B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.Catalog;
import dev.weir.ingest.FakeTopics;
import dev.weir.ingest.TwoTables;
import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ledger.Run;
import dev.weir.ledger.table.EndOfRun;
import dev.weir.model.KafkaPartition;
import dev.weir.model.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DispatcherTest {
    private static final int READERS = 3;

    private final FakeTopics kafka = new FakeTopics();
    private final ExecutorService threads = Parallel.threads("tables", 2);
    private JobSpec spec;
    private Catalog catalog;
    private RunMonitor monitor;
    private Dispatcher dispatcher;

    @BeforeEach
    void createTopics(@TempDir Path directory) {
        kafka.put("orders", 2);
        kafka.put("clicks-1", 1);
        spec = TwoTables.run(directory, "topics: [orders]", "topic-pattern: clicks-.*");
        catalog = Catalog.of(spec.pipeline());
        monitor = RunMonitor.watch(spec.run(), notice -> {});
        dispatcher = dispatcher(spec);
    }

    @AfterEach
    void close() {
        threads.shutdownNow();
        monitor.close();
        catalog.close();
    }

    @Test
    void everyReaderLearnsEachEpochAndEachPartitionGoesToOne() throws IOException {
        assertThat(dispatcher.isSettled()).isFalse();
        List<Dispatcher.Order> orders = survey();

        assertOpened(orders, A, 1, "orders/0", "orders/1");
        assertOpened(orders, B, 1, "clicks-1/0");
        assertThat(orders)
                .as("the tables' partitions are spread over the readers")
                .filteredOn(order ->
                        !((Instruction.Assign) order.instruction()).positions().isEmpty())
                .extracting(Dispatcher.Order::reader)
                .containsExactlyInAnyOrder(0, 1, 2);
        assertThat(dispatcher.isSettled()).isTrue();
        assertThat(survey()).isEmpty();
    }

    @Test
    void aHaltReportedFromAnotherThreadReopensThatTableOnce() throws Exception {
        survey();
        threads.submit(() -> dispatcher.halted(A, 1)).get();
        List<Dispatcher.Order> orders = survey();

        assertReopened(orders, A, 2, "orders/0", "orders/1");
        assertThat(orders).allMatch(order -> order.instruction().table().equals(A));
        assertThat(survey()).isEmpty();
    }

    @Test
    void aLateHaltOfAnOldEpochNeitherReopensNorHidesANewerHalt() throws IOException {
        survey();
        dispatcher.halted(A, 1);
        survey();
        dispatcher.halted(A, 1);
        assertThat(survey()).isEmpty();

        dispatcher.halted(A, 2);
        dispatcher.halted(A, 1);
        assertReopened(survey(), A, 3, "orders/0", "orders/1");
    }

    @Test
    void aNewPartitionIsDealtOnceThoughStaleMetadataHidesItAgain() throws IOException {
        survey();
        kafka.put("orders", 3);
        assertOpened(survey(), A, 1, "orders/2");

        kafka.put("orders", 2);
        assertThat(survey()).isEmpty();
        kafka.put("orders", 3);
        assertThat(survey()).isEmpty();
    }

    @Test
    void aNewTopicBeginsAnEpochOfItsTableAlone() throws IOException {
        survey();
        kafka.put("clicks-2", 1);
        List<Dispatcher.Order> orders = survey();

        assertReopened(orders, B, 2, "clicks-1/0", "clicks-2/0");
        assertThat(orders).allMatch(order -> order.instruction().table().equals(B));
        assertThat(survey()).isEmpty();
    }

    @Test
    void aTableWhoseTopicIsReplacedPausesBesideOneThatRuns() throws IOException {
        survey();
        kafka.replace("orders");

        assertThat(survey()).containsExactlyElementsOf(revocations(A));
        assertThat(dispatcher.isSettled()).isTrue();
        assertThat(monitor.troubleWith(A).orElseThrow()).contains("paused", "replaced");

        kafka.put("clicks-1", 2);
        assertOpened(survey(), B, 1, "clicks-1/1");
        assertThat(monitor.troubleWith(B)).isEmpty();

        kafka.put("orders", 2);
        assertOpened(survey(), A, 2, "orders/0", "orders/1");
        assertThat(monitor.troubleWith(A)).isEmpty();
        assertThat(dispatcher.isSettled()).isTrue();
    }

    @Test
    void aRunUntilCaughtUpGetsEndOffsetsAndNothingThatComesLater() throws IOException {
        runUntilCaughtUp();

        assertThat(assignments(survey(), B))
                .extracting(Instruction.Assign::ends)
                .containsOnly(Map.of(new KafkaPartition("clicks-1", 0), FakeTopics.END));
        kafka.put("orders", 3);
        kafka.put("clicks-2", 1);
        assertThat(survey()).isEmpty();
    }

    @Test
    void aRunUntilCaughtUpGivesUpAfterFiveMinutesOfOneOutage() throws IOException {
        runUntilCaughtUp();
        kafka.stop();
        surveyAtMinute(0);
        kafka.start();
        surveyAtMinute(4);
        kafka.stop();
        surveyAtMinute(5);
        surveyAtMinute(10);

        assertThatThrownBy(() -> surveyAtMinute(11))
                .isInstanceOf(EndOfRun.class)
                .hasMessageContaining("Kafka is down.");
    }

    @Test
    void aRunThatGoesOnOutlastsAnyOutage() throws IOException {
        kafka.stop();
        assertThat(surveyAtMinute(0)).isEmpty();
        assertThat(surveyAtMinute(1000)).isEmpty();
        assertThat(dispatcher.isSettled()).isFalse();
        assertThat(monitor.troubleWith(Dispatcher.KAFKA)).isPresent();

        kafka.start();
        assertOpened(surveyAtMinute(1001), A, 1, "orders/0", "orders/1");
        assertThat(monitor.troubleWith(Dispatcher.KAFKA)).isEmpty();
    }

    @Test
    void aRunEndsWhenItWouldReopenATableThatANewerRunHas() throws IOException {
        survey();
        dispatcher(new JobSpec(spec.file(), spec.locations(), Run.startingAt(Instant.now()), false))
                .survey(Instant.EPOCH);
        dispatcher.halted(A, 1);

        assertThatThrownBy(this::survey).isInstanceOf(EndOfRun.class);
    }

    private Dispatcher dispatcher(JobSpec job) {
        List<EpochOpener> tables = job.tables(catalog).stream()
                .map(table -> new EpochOpener(table, kafka, job.run(), InstantSource.system()))
                .toList();
        return new Dispatcher(job, tables, kafka, threads, READERS);
    }

    private void runUntilCaughtUp() {
        dispatcher = dispatcher(new JobSpec(spec.file(), spec.locations(), spec.run(), true));
    }

    private List<Dispatcher.Order> survey() throws IOException {
        return surveyAtMinute(0);
    }

    private List<Dispatcher.Order> surveyAtMinute(int minute) throws IOException {
        return dispatcher.survey(Instant.EPOCH.plusSeconds(60L * minute));
    }

    /** Every reader is told to let go of the table before any is given the new epoch. */
    private static void assertReopened(List<Dispatcher.Order> orders, String table, long epoch, String... partitions) {
        assertThat(orders).startsWith(revocations(table).toArray(Dispatcher.Order[]::new));
        assertOpened(orders.subList(READERS, orders.size()), table, epoch, partitions);
    }

    private static void assertOpened(List<Dispatcher.Order> orders, String table, long epoch, String... partitions) {
        assertThat(orders)
                .filteredOn(order -> order.instruction().table().equals(table))
                .extracting(Dispatcher.Order::reader)
                .containsExactlyInAnyOrder(0, 1, 2);
        assertThat(assignments(orders, table))
                .allMatch(assignment -> assignment.epoch() == epoch, "is of epoch " + epoch)
                .flatExtracting(Instruction.Assign::positions)
                .extracting(position -> position.topic() + "/" + position.partition())
                .containsExactlyInAnyOrder(partitions);
    }

    private static List<Instruction.Assign> assignments(List<Dispatcher.Order> orders, String table) {
        return orders.stream()
                .map(Dispatcher.Order::instruction)
                .filter(instruction -> instruction.table().equals(table))
                .map(Instruction.Assign.class::cast)
                .toList();
    }

    private static List<Dispatcher.Order> revocations(String table) {
        return IntStream.range(0, READERS)
                .mapToObj(reader -> new Dispatcher.Order(reader, new Instruction.Revoke(table)))
                .toList();
    }
}
