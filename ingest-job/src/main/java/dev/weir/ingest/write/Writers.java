package dev.weir.ingest.write;

import static java.util.Objects.requireNonNull;

import dev.weir.ingest.read.Instruction;
import dev.weir.ingest.read.ReadEvent;
import dev.weir.ledger.table.Table;
import dev.weir.model.pipeline.TableSpec;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The writers of all tables on one thread, and the memory that they share. */
public final class Writers implements Closeable {

    private final Map<String, Table> tables = new HashMap<>();
    private final Map<String, TableWriter> writers = new LinkedHashMap<>();
    private final Set<String> halted = new HashSet<>();
    private final Duration tick;
    private final MemoryBudget budget;
    private final InstantSource clock;

    /** @param tick the time between barriers */
    public Writers(List<Table> tables, Duration tick, MemoryBudget budget, InstantSource clock) {
        tables.forEach(table -> this.tables.put(table.name().toString(), table));
        this.tick = tick;
        this.budget = budget;
        this.clock = clock;
    }

    /** Returns how many rows it made. */
    public long accept(ReadEvent feed) throws IOException {
        String table = feed.table();
        if (feed instanceof ReadEvent.Records records) {
            return requireNonNull(writers.get(table)).write(records, clock.instant());
        }
        if (feed instanceof Instruction.Assign assignment) {
            TableWriter writer = writers.get(table);
            if (writer == null || writer.epoch() != assignment.epoch()) {
                discard(table);
                writer = new TableWriter(requireNonNull(tables.get(table)), assignment.epoch(), budget);
                writers.put(table, writer);
            }
            writer.begin(assignment.positions());
        } else if (feed instanceof ReadEvent.Halt) {
            halted.add(table);
        } else {
            discard(table);
        }
        return 0;
    }

    /** Delivers the tables that are due. That depends on the barrier's number alone, so all writers agree on it. */
    public List<WriteResult> prepareDueCommits(long barrier) throws IOException {
        return deliver(table -> halted.contains(table.name().toString())
                || barrier % table.commit().interval().dividedBy(tick) == 0);
    }

    public List<WriteResult> prepareAllCommits() throws IOException {
        return deliver(table -> true);
    }

    /** Throws away what is not delivered. */
    @Override
    public void close() {
        List.copyOf(writers.keySet()).forEach(this::discard);
    }

    private List<WriteResult> deliver(Predicate<TableSpec> isDue) throws IOException {
        List<WriteResult> deliveries = new ArrayList<>();
        for (TableWriter writer : writers.values()) {
            if (isDue.test(writer.spec())) {
                deliveries.add(writer.prepareCommit());
            }
        }
        return deliveries;
    }

    private void discard(String table) {
        halted.remove(table);
        TableWriter writer = writers.remove(table);
        if (writer != null) {
            writer.discard();
        }
    }
}
