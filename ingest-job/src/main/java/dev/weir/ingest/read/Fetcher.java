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

/** One reader's share of all tables. It polls on the caller's thread, so records reach the writer with no hand-over. */
public final class Fetcher implements AutoCloseable {
    /** How long a poll waits for Kafka after one that brought nothing. A checkpoint waits for it. */
    private static final Duration PATIENCE = Duration.ofMillis(50);

    private final Supplier<SharedConsumer> consumers;
    private final List<SharedConsumer> lanes = new ArrayList<>();
    private final Map<String, Long> epochs = new HashMap<>();
    private final Set<String> halted = new HashSet<>();
    private List<ReadEvent> pending = new ArrayList<>();
    private int nextLane;
    private boolean wasIdle;

    public Fetcher(Supplier<BoundedConsumer> consumers) {
        this(consumers, BoundedConsumer::polledBytes);
    }

    <C extends Consumer<ByteBuffer, ByteBuffer>> Fetcher(Supplier<C> consumers, ToLongFunction<C> polledBytes) {
        this.consumers = () -> new SharedConsumer(consumers.get(), polledBytes);
    }

    public void follow(Instruction instruction) {
        if (instruction instanceof Instruction.Assign assignment) {
            Long previous = epochs.put(assignment.table(), assignment.epoch());
            if (previous == null || previous != assignment.epoch()) {
                release(assignment.table());
            }
            if (!halted.contains(assignment.table()) && !assignment.positions().isEmpty()) {
                laneFor(assignment).take(assignment);
            }
        } else {
            epochs.remove(instruction.table());
            release(instruction.table());
        }
        pending.add((ReadEvent) instruction);
    }

    /**
     * What has come since the last call, in the order in which the writer must see it. Once it has a full poll's bytes
     * it polls no more lanes, and those that it left out come first in the next call.
     */
    public List<ReadEvent> poll() {
        long bytes = 0;
        for (int turn = 0; turn < lanes.size() && bytes < BoundedConsumer.POLL_BYTES; turn++) {
            SharedConsumer lane = lanes.get(nextLane);
            nextLane = (nextLane + 1) % lanes.size();
            try {
                if (!lane.isEmpty()) {
                    bytes += lane.poll(
                            wasIdle && pending.isEmpty() ? PATIENCE.dividedBy(lanes.size()) : Duration.ZERO, pending);
                }
            } catch (OffsetOutOfRangeException gone) {
                lane.tablesOf(gone.partitions()).forEach(this::halt);
            }
        }
        List<ReadEvent> feeds = pending;
        pending = new ArrayList<>();
        wasIdle = feeds.isEmpty();
        return feeds;
    }

    /** The epochs of the tables whose next offset Kafka no longer has. The dispatcher must look at them again. */
    public Map<String, Long> halted() {
        return halted.stream().collect(toMap(table -> table, table -> requireNonNull(epochs.get(table))));
    }

    /** Whether there is nothing to read, and so nothing to wait for in {@link #poll}. */
    public boolean isUnassigned() {
        return pending.isEmpty() && lanes.stream().allMatch(SharedConsumer::isEmpty);
    }

    /** Whether every assignment has been read to its end. */
    public boolean isCaughtUp() {
        return isUnassigned() && halted.isEmpty();
    }

    public long lag() {
        return lanes.stream().mapToLong(SharedConsumer::lag).sum();
    }

    @Override
    public void close() {
        lanes.forEach(SharedConsumer::close);
    }

    private void halt(String table) {
        release(table);
        halted.add(table);
        pending.add(new ReadEvent.Halt(table));
    }

    private void release(String table) {
        halted.remove(table);
        lanes.forEach(lane -> lane.drop(table));
    }

    private SharedConsumer laneFor(Instruction.Assign assignment) {
        if (lanes.stream().noneMatch(lane -> lane.canTake(assignment))) {
            lanes.add(consumers.get());
        }
        return lanes.stream().filter(it -> it.canTake(assignment)).findFirst().orElseThrow();
    }
}
