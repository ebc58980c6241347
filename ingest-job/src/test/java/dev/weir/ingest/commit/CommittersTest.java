package dev.weir.ingest.commit;

import static dev.weir.ingest.TwoTables.A;
import static dev.weir.ingest.TwoTables.B;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.Catalog;
import dev.weir.ingest.FakeTopics;
import dev.weir.ingest.TwoTables;
import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ingest.job.Services;
import dev.weir.ingest.read.EpochOpener;
import dev.weir.ingest.read.Instruction;
import dev.weir.ingest.read.ReadEvent;
import dev.weir.ingest.write.MemoryBudget;
import dev.weir.ingest.write.WriteResult;
import dev.weir.ingest.write.Writers;
import dev.weir.ledger.Run;
import dev.weir.ledger.table.EndOfRun;
import dev.weir.ledger.table.Table;
import dev.weir.model.KafkaPartition;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both tables read the one partition of one topic. */
class CommittersTest {
    private static final KafkaPartition SOURCE = new KafkaPartition("events", 0);

    private final FakeTopics kafka = new FakeTopics();
    private volatile Runnable beforeEachTask = () -> {};
    private JobSpec spec;
    private Services services;
    private RunMonitor monitor;
    private List<Table> tables;
    private Writers writers;
    private Committers committers;

    @BeforeEach
    void openTables(@TempDir Path directory) throws IOException {
        kafka.put("events", 1);
        spec = TwoTables.run(directory, "topics: [events]", "topics: [events]");
        ThreadPoolExecutor threads = new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
            @Override
            protected void beforeExecute(Thread thread, Runnable task) {
                beforeEachTask.run();
            }
        };
        services = new Services(kafka, Catalog.of(spec.pipeline()), threads);
        monitor = RunMonitor.watch(spec.run(), notice -> {});
        tables = spec.tables(services.catalog()).stream()
                .sorted(comparing(Table::label))
                .toList();
        writers = new Writers(tables, spec.tick(), new MemoryBudget(64 << 20), InstantSource.system());
        for (Table table : tables) {
            EpochOpener.Epoch epoch = open(table, spec.run());
            writers.accept(
                    new Instruction.Assign(table.name().toString(), epoch.number(), epoch.positions(), Map.of()));
        }
        committers = new Committers(spec, services);
    }

    @AfterEach
    void close() {
        writers.close();
        monitor.close();
        services.close();
    }

    @Test
    void tablesAreCommittedSideBySide() throws IOException {
        CountDownLatch begun = new CountDownLatch(2);
        List<Boolean> metTheOther = new CopyOnWriteArrayList<>();
        beforeEachTask = () -> metTheOther.add(meet(begun));
        write(0, 3, 0, 2);

        assertThat(committers.commit()).isTrue();
        assertThat(metTheOther).containsExactly(true, true);
        assertThat(rows()).containsExactly(3L, 2L);
        assertThat(monitor.committed().rows()).isEqualTo(5);
        assertThat(committers.commit()).as("nothing more has come").isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void oneTablesFailureIsThrownOnceTheOtherHasCommitted(int failing) throws IOException {
        write(0, 2, 0, 2);
        open(tables.get(failing), Run.startingAt(Instant.now()));

        assertThatThrownBy(committers::commit)
                .isInstanceOf(EndOfRun.class)
                .hasMessageContaining(tables.get(failing).name().toString());
        assertThat(rows().get(failing)).isZero();
        assertThat(rows().get(1 - failing)).isEqualTo(2);
    }

    @Test
    void resultsAreHeldBackWhileKafkaDoesNotAnswer() throws IOException {
        kafka.stop();
        write(0, 1, 0, 1);
        assertThat(committers.commit()).isFalse();
        write(1, 3, 1, 2);
        assertThat(committers.commit()).isFalse();
        assertThat(rows()).containsExactly(0L, 0L);

        kafka.start();
        assertThat(committers.commit()).isTrue();
        assertThat(rows()).containsExactly(3L, 2L);
    }

    @Test
    void theLastCommitFailsWhereAnotherWouldWait() throws IOException {
        write(0, 1, 0, 1);
        kafka.stop();
        assertThatThrownBy(committers::commitLast).isInstanceOf(WeirException.class);

        kafka.start();
        committers.commitLast();
        assertThat(rows()).containsExactly(1L, 1L);
        assertThat(monitor.troubleWith(A)).isEmpty();
    }

    @Test
    void theLastCommitReportsRowsThatItLeavesAndHidesNoEarlierTrouble() throws IOException {
        write(0, 1, 0, 1);
        kafka.replace("events");
        monitor.trouble(B, "earlier");
        committers.commitLast();

        assertThat(rows()).containsExactly(0L, 0L);
        assertThat(monitor.troubleWith(A).orElseThrow()).contains("did not commit its last rows");
        assertThat(monitor.troubleWith(B)).hasValue("earlier");
    }

    @Test
    void lagMonitorsSeeTheSlowerTablesOffset() throws IOException {
        write(0, 5, 0, 2);
        committers.commit();
        write(5, 6, 2, 9);
        committers.commit();

        assertThat(kafka.reports()).containsExactly(Map.of(SOURCE, 2L), Map.of(SOURCE, 6L));
    }

    private EpochOpener.Epoch open(Table table, Run run) throws IOException {
        return new EpochOpener(table, kafka, run, InstantSource.system()).open();
    }

    /** Writes a range of offsets to each table, and hands the results to the committers. */
    private void write(long fromOfA, long toOfA, long fromOfB, long toOfB) throws IOException {
        writers.accept(records(A, fromOfA, toOfA));
        writers.accept(records(B, fromOfB, toOfB));
        for (WriteResult result : writers.prepareAllCommits()) {
            committers.accept(result);
        }
    }

    private static ReadEvent.Records records(String table, long from, long to) {
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = LongStream.range(from, to)
                .mapToObj(offset -> new ConsumerRecord<ByteBuffer, ByteBuffer>(
                        SOURCE.topic(), 0, offset, null, ByteBuffer.wrap("{\"id\":1}".getBytes(UTF_8))))
                .toList();
        return new ReadEvent.Records(table, SOURCE, records, to);
    }

    private List<Long> rows() throws IOException {
        List<Long> rows = new ArrayList<>();
        for (Table table : tables) {
            rows.add(table.loadLedger().state().rows());
        }
        return rows;
    }

    private static boolean meet(CountDownLatch begun) {
        begun.countDown();
        try {
            return begun.await(20, TimeUnit.SECONDS);
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
