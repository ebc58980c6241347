package dev.weir.ingest.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ingest.kafka.BoundedConsumer;
import dev.weir.ledger.Position;
import dev.weir.model.KafkaPartition;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class FetcherTest {
    private static final String TOPIC = "events";

    private final List<LogConsumer> consumers = new ArrayList<>();
    private final Fetcher fetcher = new Fetcher(LogConsumer::new, consumer -> consumer.bytesPerPoll);

    /** Every partition has a record at each offset below this. */
    private long logEnd = 2;

    @Test
    void anInstructionComesBeforeItsRecordsAndEachRecordComesOnce() {
        assertThat(fetcher.isUnassigned()).isTrue();
        assign("a", 1, 0, 1);
        assertThat(poll()).containsExactly("assign a 1", "a/0 [1] next 2");
        assertThat(poll()).isEmpty();

        logEnd = 4;
        assertThat(poll()).containsExactly("a/0 [2, 3] next 4");
        assertThat(fetcher.isCaughtUp()).isFalse();
    }

    @Test
    void anEmptyAssignmentReachesTheWriterAndNeedsNoConsumer() {
        fetcher.follow(new Instruction.Assign("a", 1, List.of(), Map.of()));

        assertThat(fetcher.isCaughtUp()).isFalse();
        assertThat(poll()).containsExactly("assign a 1");
        assertThat(fetcher.isCaughtUp()).isTrue();
        assertThat(consumers).isEmpty();
    }

    @Test
    void theSameEpochAddsPartitionsAndANewOneReplacesThem() {
        assign("a", 1, 0, 0);
        poll();
        assign("a", 1, 1, 2);
        logEnd = 3;
        assertThat(poll()).containsExactlyInAnyOrder("assign a 1", "a/0 [2] next 3", "a/1 [2] next 3");

        assign("a", 2, 0, 1);
        logEnd = 4;
        assertThat(poll()).containsExactly("assign a 2", "a/0 [1, 2, 3] next 4");
    }

    @Test
    void nothingOfATableFollowsItsRevocation() {
        assign("a", 1, 0, 0);
        assign("b", 1, 1, 0);
        fetcher.follow(new Instruction.Revoke("a"));

        assertThat(poll()).containsExactly("assign a 1", "assign b 1", "revoke a", "b/1 [0, 1] next 2");
    }

    @Test
    void tablesShareAConsumerUnlessTheyReadTheSamePartition() {
        assign("a", 1, 0, 0);
        assign("b", 1, 1, 0);
        assertThat(consumers).hasSize(1);
        assign("c", 1, 0, 1);

        assertThat(poll()).contains("a/0 [0, 1] next 2", "b/1 [0, 1] next 2", "c/0 [1] next 2");
        fetcher.close();
        assertThat(consumers).hasSize(2).allMatch(MockConsumer::closed);
    }

    @Test
    void readingStopsAtTheEndOffsets() {
        fetcher.follow(new Instruction.Assign(
                "a",
                1,
                List.of(position(0, 0), position(1, 1)),
                Map.of(new KafkaPartition(TOPIC, 0), 3L, new KafkaPartition(TOPIC, 1), 1L)));
        assertThat(poll()).containsExactly("assign a 1", "a/0 [0, 1] next 2");
        assertThat(fetcher.isCaughtUp()).isFalse();

        logEnd = 5;
        assertThat(poll()).containsExactly("a/0 [2] next 3");
        assertThat(fetcher.isCaughtUp()).isTrue();
    }

    @Test
    void thePositionMovesPastTransactionMarkers() {
        assign("a", 1, 0, 0);
        poll();
        consumers.get(0).seek(new TopicPartition(TOPIC, 0), 3);

        assertThat(poll()).containsExactly("a/0 [] next 3");
    }

    @Test
    void anOffsetOutOfRangeHaltsItsTableAloneUntilANewEpoch() {
        assign("a", 7, 0, 0);
        assign("b", 1, 1, 0);
        poll();
        consumers.get(0).setPollException(new OffsetOutOfRangeException(Map.of(new TopicPartition(TOPIC, 0), 2L)));
        assertThat(poll()).containsExactly("halt a");
        assertThat(fetcher.halted()).isEqualTo(Map.of("a", 7L));

        assign("a", 7, 2, 0);
        logEnd = 3;
        assertThat(poll()).containsExactly("assign a 7", "b/1 [2] next 3");

        assign("a", 8, 0, 2);
        assertThat(poll()).containsExactly("assign a 8", "a/0 [2] next 3");
        assertThat(fetcher.halted()).isEmpty();
    }

    @Test
    void aRecordBelowThePositionHaltsItsTableAndLosesNoOthersRecords() {
        assign("a", 1, 0, 0);
        assign("b", 1, 1, 0);
        poll();
        consumers.get(0).seek(new TopicPartition(TOPIC, 0), 1);
        logEnd = 3;

        assertThat(poll()).containsExactly("b/1 [2] next 3", "halt a");
        fetcher.follow(new Instruction.Revoke("b"));
        poll();
        assertThat(fetcher.isUnassigned()).isTrue();
        assertThat(fetcher.isCaughtUp()).as("a halted table is not caught up").isFalse();
    }

    @Test
    void consumersThatEachFillAPollTakeTurns() {
        List.of("a", "b", "c").forEach(table -> assign(table, 1, 0, 2));
        poll();
        consumers.forEach(consumer -> consumer.bytesPerPoll = BoundedConsumer.POLL_BYTES);

        for (String table : List.of("a", "b", "c", "a", "b", "c")) {
            logEnd++;
            assertThat(fetcher.poll()).extracting(ReadEvent::table).containsExactly(table);
        }
    }

    private void assign(String table, long epoch, int partition, long offset) {
        fetcher.follow(new Instruction.Assign(table, epoch, List.of(position(partition, offset)), Map.of()));
    }

    private static Position position(int partition, long offset) {
        return new Position(TOPIC, "id", partition, offset);
    }

    private List<String> poll() {
        return fetcher.poll().stream().map(FetcherTest::describe).toList();
    }

    private static String describe(ReadEvent event) {
        if (event instanceof ReadEvent.Records read) {
            List<Long> offsets =
                    read.records().stream().map(ConsumerRecord::offset).toList();
            return read.table() + "/" + read.source().partition() + " " + offsets + " next " + read.next();
        }
        if (event instanceof Instruction.Assign assignment) {
            return "assign " + assignment.table() + " " + assignment.epoch();
        }
        return (event instanceof ReadEvent.Halt ? "halt " : "revoke ") + event.table();
    }

    /** Each poll returns all the records from its positions on. */
    private final class LogConsumer extends MockConsumer<ByteBuffer, ByteBuffer> {
        private long bytesPerPoll;

        LogConsumer() {
            super(OffsetResetStrategy.NONE);
            consumers.add(this);
        }

        @Override
        public synchronized ConsumerRecords<ByteBuffer, ByteBuffer> poll(Duration timeout) {
            for (TopicPartition partition : assignment()) {
                LongStream.range(position(partition), logEnd)
                        .forEach(offset ->
                                addRecord(new ConsumerRecord<>(TOPIC, partition.partition(), offset, null, null)));
            }
            return super.poll(timeout);
        }
    }
}
