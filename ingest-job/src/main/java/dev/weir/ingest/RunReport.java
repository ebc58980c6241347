package dev.weir.ingest;

import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ingest.job.Services;
import dev.weir.ingest.kafka.Gaps;
import dev.weir.ingest.read.EpochOpener;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Run;
import dev.weir.ledger.Statistics;
import dev.weir.ledger.table.Transaction;
import dev.weir.ledger.table.UnfinishedEntry;
import dev.weir.model.Counts;
import dev.weir.model.Parallel;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run that has ended did to one table. It is read from the ledger, as the job may have run in other processes, or
 * have failed between writing an entry and telling of it.
 *
 * @param emptyColumns those that are NULL in every row that the run committed
 * @param trouble why the table was not being written at the end, if so
 */
public record RunReport(String table, Counts committed, List<String> emptyColumns, @Nullable String trouble) {
    /** @param monitor present if it watched the run, which then ran in this process */
    public static List<RunReport> of(JobSpec spec, Optional<RunMonitor> monitor) throws IOException {
        try (Services services = new Services(spec.pipeline())) {
            return Parallel.map(services.threads(), spec.tables(services.catalog()), table -> {
                String name = table.name().toString();
                Ledger ledger = Ledger.load(table.storage(), table.directory());
                boolean wasOpened = ledger.state().isHeldBy(spec.run());
                Statistics statistics = ledger.state().statistics();
                Counts committed = wasOpened ? statistics.ofRun() : Counts.NONE;
                Optional<String> trouble = monitor.flatMap(watched -> watched.troubleWith(name));
                try {
                    if (trouble.isEmpty()
                            && new UnfinishedEntry(table, ledger).describe().isPresent()) {
                        new Transaction(table, ledger).catchUpAndPublish();
                    }
                    if (monitor.isEmpty()) {
                        new EpochOpener(table, services.topics(), Run.startingAt(Instant.now()), InstantSource.system())
                                .check();
                        trouble = Gaps.pause(table.spec(), ledger.state(), services.topics())
                                .or(() -> wasOpened
                                        ? Optional.empty()
                                        : Optional.of("The job never opened it. The JobManager's log says why."));
                    }
                } catch (IOException | WeirException failure) {
                    trouble = Optional.of("Table " + name + " could not be brought up to date. "
                            + WeirException.of(failure).getMessage());
                }
                return new RunReport(name, committed, emptyIn(statistics, committed.rows()), trouble.orElse(null));
            });
        }
    }

    private static List<String> emptyIn(Statistics statistics, long lastRows) {
        return statistics.emptyColumns().entrySet().stream()
                .filter(column -> lastRows > 0 && column.getValue() >= lastRows)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }
}
