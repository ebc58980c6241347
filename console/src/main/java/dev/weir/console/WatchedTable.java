package dev.weir.console;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.catalog.table.OpenTable;
import dev.weir.formats.Reject;
import dev.weir.formats.parquet.RejectReader;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.operations.status.PartitionStatus;
import dev.weir.operations.status.StatusReader;
import dev.weir.operations.status.TableStatus;
import dev.weir.storage.Storage;
import dev.weir.storage.Stores;
import java.io.IOException;
import java.time.InstantSource;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table, and what was last read of it. */
final class WatchedTable {
    private static final Logger LOG = LoggerFactory.getLogger(WatchedTable.class);
    private static final int EXAMPLES = 20;

    /**
     * @param sealedEmpty the sealed periods that have no rows, and so no partition
     * @param rejects the first few of the newest file
     */
    record Snapshot(
            TableStatus status,
            List<PartitionStatus> partitions,
            List<LocalDateTime> sealedEmpty,
            List<Reject> rejects) {}

    interface Question<T> {
        T of(StatusReader standing) throws IOException;
    }

    private final TableSpec spec;
    private final Optional<Metastore> metastore;
    private final Stores stores;
    private volatile @Nullable Snapshot snapshot;
    private volatile String trouble = "It has not been read yet.";
    private @Nullable ManagedTable table;
    private @Nullable StatusReader standing;

    WatchedTable(TableSpec spec, Optional<Metastore> metastore, Stores stores) {
        this.spec = spec;
        this.metastore = metastore;
        this.stores = stores;
    }

    String name() {
        return spec.name().toString();
    }

    TableSpec spec() {
        return spec;
    }

    /** Nothing if the last reading failed: old figures would pass for present ones. */
    Optional<Snapshot> snapshot() {
        return Optional.ofNullable(snapshot);
    }

    /** Why there is no snapshot. */
    String trouble() {
        return trouble;
    }

    synchronized void refresh(UnaryOperator<StatusReader> withKafka) {
        try {
            snapshot = ask(found -> {
                TableStatus status = withKafka.apply(found).status();
                List<LocalDateTime> empty = found.state().periods().keySet().stream()
                        .filter(period -> found.state().partitionsOf(period).isEmpty())
                        .toList();
                boolean isSame = snapshot != null
                        && snapshot.status().totals().rejects()
                                == status.totals().rejects()
                        && !snapshot.rejects().isEmpty();
                return new Snapshot(
                        status,
                        found.partitions(),
                        empty,
                        isSame ? requireNonNull(snapshot).rejects() : newestRejects(found.state()));
            });
        } catch (IOException | RuntimeException failure) {
            LOG.warn("Could not read {}: {}", name(), failure.toString());
            trouble = WeirException.of(failure).getMessage();
            snapshot = null;
            standing = null;
        }
    }

    /** Answers from the ledger as it is now. */
    synchronized <T> T ask(Question<T> question) throws IOException {
        if (standing == null) {
            table = ManagedTable.find(spec, metastore).orElseThrow(() -> WeirException.data("It does not exist yet."));
            standing = new StatusReader(
                    new OpenTable(table, stores.of(table.directory()), metastore), InstantSource.system());
        }
        return question.of(standing.catchUp());
    }

    private List<Reject> newestRejects(TableState state) throws IOException {
        ManagedTable located = requireNonNull(table);
        Storage storage = stores.of(located.directory());
        List<Storage.Item> files = state.rejectDays().isEmpty()
                ? List.of()
                : storage.dataFiles(
                        located.rejectsLocation().resolve(state.rejectDays().lastKey()));
        List<Reject> rejects = new ArrayList<>();
        for (Storage.Item file : files.stream()
                .sorted(comparing(Storage.Item::modified).reversed())
                .limit(3)
                .toList()) {
            try (RejectReader reader = new RejectReader(storage, file)) {
                for (Reject next = reader.next(); next != null && rejects.size() < EXAMPLES; next = reader.next()) {
                    rejects.add(next);
                }
            }
        }
        return rejects;
    }
}
