package dev.weir.operations.audit;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

import dev.weir.catalog.ledger.FileSet;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.ledger.Tally;
import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Plans;
import dev.weir.catalog.plan.RejectsExpiry;
import dev.weir.catalog.table.LostEntries;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.catalog.table.Marker;
import dev.weir.catalog.table.PartitionAudit;
import dev.weir.catalog.table.UnfinishedEntry;
import dev.weir.ingest.commit.Destination;
import dev.weir.model.Counts;
import dev.weir.model.Location;
import dev.weir.model.Parallel;
import dev.weir.model.Time;
import dev.weir.model.WeirException;
import dev.weir.model.partition.Partitioning;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.RejectsSchema;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/**
 * Verifies one table. Everything is first looked at quickly, side by side, against the ledger as it was at the start.
 * Only what seems wrong is looked at again with care, since the jobs may be running.
 */
public final class Verifier {
    private static final int SECOND_LOOKS = 3;

    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    /**
     * @param since only partitions changed after this are looked at; {@link Instant#MIN} for all that is on storage
     * @param isDeep whether to read every file
     */
    public record Scope(Instant since, boolean isDeep) {}

    private interface Check {
        List<Finding> make(boolean isCareful) throws IOException;
    }

    private final Destination destination;
    private final ManagedTable table;
    private final Storage storage;
    private final Scope scope;

    private final History history = new History();
    private final Ledger ledger;
    private final PartitionAudit audit;

    /** The last entry that must be wholly finished. A running job may be at work on a later one. */
    private long finished;

    /** Reads the ledger. */
    Verifier(Destination destination, Scope scope) throws IOException {
        this.destination = destination;
        this.table = destination.table();
        this.storage = destination.storage();
        this.scope = scope;

        this.ledger = Ledger.replay(storage, table.directory(), history);
        this.audit = new PartitionAudit(destination.open(), ledger);
        if (ledger.state().head() == 0) {
            destination.open().check(ledger);
            throw WeirException.data(
                    "There is no ledger at " + table.directory().ledger() + ": Weir has not written this table.");
        }
    }

    /** @param recount of what Kafka still holds, if that is wanted */
    public static VerifyReport verify(
            Destination destination, Scope scope, Optional<KafkaRecount> recount, ExecutorService threads, Time time)
            throws IOException {
        String name = destination.spec().name().toString();
        Verifier verifier;
        try {
            verifier = new Verifier(destination, scope);
            destination.open().check(verifier.ledger);
        } catch (WeirException broken) {
            if (broken.kind() != WeirException.Kind.DATA) {
                throw broken;
            }
            return new VerifyReport(
                    name,
                    0,
                    Counts.NONE,
                    0,
                    0,
                    0,
                    0,
                    0,
                    List.of(),
                    List.of(new Finding(Finding.Kind.LEDGER, "", broken.getMessage())));
        }
        verifier.awaitLastEntry(time);
        // Taken now, as what a running job commits from here on is not checked.
        TableState state = verifier.ledger.state();
        Counts totals = state.totals();
        long rows = state.rows();
        List<Tally> filled = state.partitions().values().stream()
                .filter(tally -> tally.rows() > 0)
                .toList();
        List<Finding> findings = verifier.findings(threads);
        long recounted = recount.map(kafka -> kafka.count(verifier.history.spans(), findings))
                .orElse(0L);
        return new VerifyReport(
                name,
                verifier.history.entries(),
                totals,
                rows,
                filled.size(),
                filled.stream().filter(verifier::isInScope).count(),
                state.outside().inherited().values().stream()
                        .mapToLong(FileSet::files)
                        .sum(),
                recounted,
                state.outside().gaps(),
                findings);
    }

    /** Gives whoever has just written the last entry the time to finish it. */
    private void awaitLastEntry(Time time) throws IOException {
        UnfinishedEntry last = new UnfinishedEntry(destination.open(), ledger);
        while (last.isRecent(time.instant()) && last.describe().isPresent()) {
            time.sleep(LOOK_EVERY);
        }
    }

    Ledger ledger() {
        return ledger;
    }

    List<Finding> findings(ExecutorService threads) throws IOException {
        Optional<String> unfinished = new UnfinishedEntry(destination.open(), ledger).describe();
        finished = ledger.state().head() - (unfinished.isPresent() ? 1 : 0);
        List<Check> checks = checks();
        List<List<Finding>> glances = Parallel.map(threads, checks, check -> check.make(false));
        List<Finding> findings = new ArrayList<>(history.findings());
        unfinished.ifPresent(message -> findings.add(new Finding(Finding.Kind.UNFINISHED, "", message)));
        for (int i = 0; i < checks.size(); i++) {
            List<Finding> found = glances.get(i);
            for (int look = 0; look < SECOND_LOOKS && !found.isEmpty(); look++) {
                ledger.catchUp();
                found = checks.get(i).make(true);
            }
            findings.addAll(found);
        }
        for (String day : rejectDays()) {
            List<Finding> found = rejects(day);
            for (int look = 0; look < SECOND_LOOKS && !found.isEmpty(); look++) {
                found = rejects(day);
            }
            findings.addAll(isExpired(day) ? List.of() : found);
        }
        if (findings.stream()
                .anyMatch(finding ->
                        finding.kind() == Finding.Kind.FILES || finding.kind() == Finding.Kind.REJECT_FILES)) {
            try {
                new LostEntries(destination.open()).checkBeforeWriting(ledger);
            } catch (WeirException lost) {
                findings.add(0, new Finding(Finding.Kind.LEDGER, "", lost.getMessage()));
            }
        }
        return findings;
    }

    /** A replay may delete a file between its being listed and read. */
    private List<Finding> rejects(String day) throws IOException {
        FileCheck files = new FileCheck(storage, table.rejectsLocation().resolve(day), day, audit.exactRejects(day));
        return files.difference(Finding.Kind.REJECT_FILES, history.filesOf(day))
                .map(difference -> withDamage(List.of(difference), files))
                .orElseGet(() -> files.damage(scope.isDeep() ? Instant.MIN : Instant.MAX, OptionalLong.empty()));
    }

    private List<Check> checks() throws IOException {
        TableState state = ledger.state();
        Partitioning partitioning = table.spec().partitioning();
        Set<String> partitions = new TreeSet<>(state.partitions().keySet());
        partitions.removeIf(
                partition -> !isInScope(requireNonNull(state.partitions().get(partition))));
        Map<String, Location> locations = destination
                .metastore()
                .filter(metastore -> metastore.table(table.name()).isPresent())
                .map(metastore -> metastore.locations(table.name(), partitions))
                .orElse(Map.of());
        List<Check> checks = new ArrayList<>();
        for (String partition : partitions) {
            destination
                    .metastore()
                    .ifPresent(metastore -> checks.add(isCareful -> registration(
                            partition,
                            isCareful && metastore.table(table.name()).isPresent()
                                    ? metastore.locations(table.name(), List.of(partition))
                                    : locations)));
        }
        for (Marker marker : Marker.allOf(partitioning, state, this::isInScope)) {
            checks.add(isCareful -> marker(isCareful ? marker.asOf(state) : marker));
        }
        if (scope.since().equals(Instant.MIN)) {
            partitions.addAll(state.outside().inherited().keySet());
            partitions.addAll(storage.partitionsBelow(table.location(), "").keySet());
        }
        partitions.forEach(partition ->
                checks.add(isCareful -> isCareful ? examine(partition) : files(partition, audit.quick(partition))));
        return checks;
    }

    private boolean isInScope(Tally tally) {
        return tally.changedAt().isAfter(scope.since());
    }

    /** Says more of a difference, which may be damage. */
    private List<Finding> examine(String partition) throws IOException {
        PartitionAudit.Holding holding = audit.exact(partition);
        history.catchUp(ledger);
        List<Finding> found = files(partition, holding);
        return holding.differs()
                ? withDamage(found, new FileCheck(storage, table.location().resolve(partition), partition, holding))
                : found;
    }

    private static List<Finding> withDamage(List<Finding> difference, FileCheck files) {
        return Stream.concat(difference.stream(), files.damage(Instant.MIN, OptionalLong.empty()).stream())
                .toList();
    }

    private List<Finding> files(String partition, PartitionAudit.Holding holding) {
        FileCheck files = new FileCheck(storage, table.location().resolve(partition), partition, holding);
        Optional<Finding> difference = files.difference(Finding.Kind.FILES, history.filesOf(partition));
        Optional<Tally> tally = Optional.ofNullable(ledger.state().partitions().get(partition));
        if (difference.isPresent() || !scope.isDeep()) {
            // A file that is newer than all that Weir did here is worth reading, deep or not.
            Instant lastChange = Stream.concat(
                            tally.map(Tally::changedAt).stream(), holding.plan().map(Plan::time).stream())
                    .max(naturalOrder())
                    .orElse(Instant.MAX);
            return difference.map(List::of).orElseGet(() -> files.damage(lastChange, OptionalLong.empty()));
        }
        boolean isAllCounted = !ledger.state().outside().inherited().containsKey(partition)
                && holding.expected()
                        .equals(ledger.state()
                                .contents(partition)
                                .plus(holding.plan()
                                        .map(plan -> plan.past().change())
                                        .orElse(FileSet.NONE)));
        return files.damage(
                Instant.MIN,
                isAllCounted ? OptionalLong.of(tally.map(Tally::rows).orElse(0L)) : OptionalLong.empty());
    }

    private List<Finding> marker(Marker marker) throws IOException {
        Tally tally = marker.tally();
        if (marker.isWritten(destination.open())
                || tally.entry() > finished
                || ledger.state().outside().unmarked().contains(marker.directory())) {
            return List.of();
        }
        String says = marker.read(destination.open())
                .map(found -> " says " + found.rows() + " rows at revision " + found.revision())
                .orElse(" is missing");
        return List.of(new Finding(
                Finding.Kind.SUCCESS,
                marker.directory(),
                marker.file(destination.open()) + says + ", but the ledger has "
                        + (tally.isSealed() ? tally.rows() + " rows at revision " + tally.revision() : "not sealed it")
                        + "."));
    }

    private List<Finding> registration(String partition, Map<String, Location> locations) throws IOException {
        Tally tally = requireNonNull(ledger.state().partitions().get(partition));
        Location home = table.location().resolve(partition);
        Location location = locations.get(partition);
        boolean isDue = tally.entry() <= finished
                && (tally.isSealed() || table.spec().commit().register() != TableSpec.Register.ON_SEAL);
        if (home.equals(location)
                || ledger.state().outside().dropped().contains(partition)
                || (location == null && !isDue)
                || new Plans(storage, table.directory())
                        .latest(partition)
                        .filter(plan -> plan.isMirrored()
                                && plan.detour(table.directory()).equals(location))
                        .isPresent()) {
            return List.of();
        }
        String what = partition.isEmpty() ? "table " + table.name() : "partition " + partition + " of " + table.name();
        return List.of(new Finding(
                Finding.Kind.METASTORE,
                partition,
                location == null
                        ? "The metastore does not have " + what + ", so queries miss its " + tally.rows() + " rows."
                        : "The metastore has " + what + " at " + location + ", and not at " + home + "."));
    }

    private List<String> rejectDays() throws IOException {
        Set<String> days = new TreeSet<>(ledger.state().rejectDays().keySet());
        storage.list(table.rejectsLocation()).forEach(day -> days.add(day.name()));
        LocalDate first = Collections.max(List.of(
                RejectsExpiry.read(storage, table.directory()).before(),
                scope.since().equals(Instant.MIN)
                        ? LocalDate.MIN
                        : LocalDate.ofInstant(scope.since(), table.spec().timeZone())));
        return days.stream()
                .filter(day -> RejectsSchema.day(day)
                        .filter(date -> !date.isBefore(first))
                        .isPresent())
                .toList();
    }

    /** Asked after the day was looked at, as a cron run may have deleted it meanwhile. */
    private boolean isExpired(String day) throws IOException {
        return RejectsSchema.day(day)
                .orElseThrow()
                .isBefore(RejectsExpiry.read(storage, table.directory()).before());
    }
}
