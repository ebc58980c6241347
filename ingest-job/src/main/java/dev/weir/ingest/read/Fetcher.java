package dev.weir.ingest.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.weir.ingest.kafka.BoundedConsumer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;

/** Reads one reader's Kafka partitions for all tables. It polls on the caller's thread, which also runs the writer. */
public final class Fetcher implements AutoCloseable {
    /** How long a poll waits for Kafka after one that brought nothing. It is short, as it delays checkpoints. */
    private static final Duration IDLE_POLL_TIMEOUT = Duration.ofMillis(50);

    private final Supplier<SharedConsumer> newConsumer;
    private final List<SharedConsumer> consumers = new ArrayList<>();
    private final Map<String, Long> epochs = new HashMap<>();
    private final Set<String> halted = new HashSet<>();
    private List<ReadEvent> pending = new ArrayList<>();
    private int nextConsumer;
    private boolean wasIdle;

    public Fetcher(Supplier<BoundedConsumer> newConsumer) {
        this(newConsumer, BoundedConsumer::polledBytes);
    }

    <C extends Consumer<ByteBuffer, ByteBuffer>> Fetcher(Supplier<C> newConsumer, ToLongFunction<C> polledBytes) {
        this.newConsumer = () -> new SharedConsumer(newConsumer.get(), polledBytes);
    }

    public void follow(Instruction instruction) {
        if (instruction instanceof Instruction.Assign assignment) {
            Long previous = epochs.put(assignment.table(), assignment.epoch());
            if (previous == null || previous != assignment.epoch()) {
                release(assignment.table());
            }
            if (!halted.contains(assignment.table()) && !assignment.positions().isEmpty()) {
                consumerFor(assignment).take(assignment);
            }
        } else {
            epochs.remove(instruction.table());
            release(instruction.table());
        }
        pending.add((ReadEvent) instruction);
    }

    /**
     * What has come since the last call, in the order in which the writer must see it. Once it has a full poll's bytes
     * it polls no more consumers, and those that it left out come first in the next call.
     */
    public List<ReadEvent> poll() {
        long bytes = 0;
        for (int turn = 0; turn < consumers.size() && bytes < BoundedConsumer.POLL_BYTES; turn++) {
            SharedConsumer consumer = consumers.get(nextConsumer);
            nextConsumer = (nextConsumer + 1) % consumers.size();
            try {
                if (!consumer.isEmpty()) {
                    bytes += consumer.poll(
                            wasIdle && pending.isEmpty()
                                    ? IDLE_POLL_TIMEOUT.dividedBy(consumers.size())
                                    : Duration.ZERO,
                            pending);
                }
            } catch (OffsetOutOfRangeException gone) {
                consumer.tablesOf(gone.partitions()).forEach(this::halt);
            }
        }
        List<ReadEvent> events = pending;
        pending = new ArrayList<>();
        wasIdle = events.isEmpty();
        return events;
    }

    /** The epochs of the tables whose next offset Kafka no longer has. The dispatcher must look at them again. */
    public Map<String, Long> halted() {
        return halted.stream().collect(toMap(table -> table, table -> requireNonNull(epochs.get(table))));
    }

    /** Whether there is nothing to read, and so nothing to wait for in {@link #poll}. */
    public boolean isUnassigned() {
        return pending.isEmpty() && consumers.stream().allMatch(SharedConsumer::isEmpty);
    }

    /** Whether every assignment has been read to its end. */
    public boolean isCaughtUp() {
        return isUnassigned() && halted.isEmpty();
    }

    public long lag() {
        return consumers.stream().mapToLong(SharedConsumer::lag).sum();
    }

    @Override
    public void close() {
        consumers.forEach(SharedConsumer::close);
    }

    private void halt(String table) {
        release(table);
        halted.add(table);
        pending.add(new ReadEvent.Halt(table));
    }

    private void release(String table) {
        halted.remove(table);
        consumers.forEach(consumer -> consumer.drop(table));
    }

    private SharedConsumer consumerFor(Instruction.Assign assignment) {
        if (consumers.stream().noneMatch(consumer -> consumer.canTake(assignment))) {
            consumers.add(newConsumer.get());
        }
        return consumers.stream()
                .filter(it -> it.canTake(assignment))
                .findFirst()
                .orElseThrow();
    }
}
