package dev.weir.ingest.write;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * One writer's part of the heap, where nobody knows beforehand how many writers the process will run: a SQL script may
 * have any number of sinks, in one job or several. The parts are equal. Each writer keeps within its own on its own
 * thread, so the count is all that they share.
 */
public final class SharedHeap implements AutoCloseable {
    private static final AtomicInteger WRITERS = new AtomicInteger();

    private final MemoryBudget budget;

    /** @param slots Flink's in this process. No part is larger than a slot's, as other jobs may run in the others. */
    public SharedHeap(int slots) {
        WRITERS.incrementAndGet();
        budget = new MemoryBudget(() -> MemoryBudget.heapBytes() / Math.max(slots, WRITERS.get()));
    }

    public MemoryBudget budget() {
        return budget;
    }

    /** Leaves this part to the other writers. Call it once. */
    @Override
    public void close() {
        WRITERS.decrementAndGet();
    }
}
