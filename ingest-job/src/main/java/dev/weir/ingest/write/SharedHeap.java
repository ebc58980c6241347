package dev.weir.ingest.write;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * One writer's equal share of the heap, for when the number of writers is not known beforehand: a SQL script may have
 * any number of sinks, in one job or several. Each writer enforces its share on its own thread, so only their count is
 * shared.
 */
public final class SharedHeap implements AutoCloseable {
    private static final AtomicInteger WRITERS = new AtomicInteger();

    private final MemoryBudget budget;

    /** @param slots this process's task slots. No share exceeds a slot's, as other jobs may run in the others. */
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
