package dev.weir.operations.audit;

import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.weir.catalog.ledger.DataFile;
import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.FileSet;
import dev.weir.catalog.ledger.Gap;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.RecountedPartition;
import dev.weir.catalog.ledger.Tally;
import dev.weir.catalog.table.LostEntries;
import dev.weir.catalog.table.Ownership;
import dev.weir.catalog.table.PartitionAudit;
import dev.weir.ingest.commit.Destination;
import dev.weir.ingest.commit.LedgerWriter;
import dev.weir.ingest.kafka.Gaps;
import dev.weir.ingest.kafka.Topics;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records that the gaps in a table's topics, its new name, and whatever {@code verify} finds changed from outside, are meant. */
public final class Acceptance {
    /**
     * @param accepted what the entry records, or would
     * @param refused what cannot be meant, and stays a finding
     */
    public record Result(String table, @Nullable Long entry, List<String> accepted, List<String> refused) {}

    private final Destination destination;
    private final Topics kafka;
    private final InstantSource clock;
    private final Ledger ledger;
    private final Verifier verifier;
    private final ExecutorService threads;
    private List<Finding> findings = List.of();
    private Optional<String> pause = Optional.empty();
    private final Optional<String> formerOwner;

    public Acceptance(Destination destination, Topics kafka, ExecutorService threads, InstantSource clock)
            throws IOException {

        this.verifier = new Verifier(destination, new Verifier.Scope(Instant.MIN, false));
        this.destination = destination;
        this.kafka = kafka;
        this.clock = clock;
        this.ledger = verifier.ledger();
        this.threads = threads;
        this.formerOwner = new Ownership(destination.open()).otherOwner(ledger.state());
    }

    public Result preview() throws IOException {
        Optional<Recovery> recovery = Recovery.ifNeeded(destination, ledger, clock);
        if (recovery.isPresent()) {
            return recovery.get().preview();
        }
        findings = verifier.findings(threads).stream()
                .filter(finding -> finding.kind() != Finding.Kind.UNFINISHED)
                .toList();
        pause = ledger.state()
                .pause()
                .map(reason -> "Nearly all of the latest records are rejects, and are to be stored as such.");
        return result(null, gaps());
    }

    public Result record(@Nullable String note) throws IOException {
        Optional<Recovery> recovery = Recovery.ifNeeded(destination, ledger, clock);
        if (recovery.isPresent()) {
            return recovery.get().record(note);
        }
        new LostEntries(destination.open()).checkBeforeWriting(ledger);
        // First, or what the last entry has yet to do would be taken for an outside change.
        LedgerWriter writer = new LedgerWriter(destination, ledger);
        writer.settle();
        Result previewed = preview();
        if (previewed.accepted().isEmpty()) {
            return previewed;
        }
        PartitionAudit audit = new PartitionAudit(destination.open(), ledger);
        Map<String, FileSet> rejectDays = new TreeMap<>();
        for (String day : directories(Finding.Kind.REJECT_FILES)) {
            rejectDays.put(day, audit.exactRejects(day).surplus());
        }
        // Counting rows is slow. What the job commits meanwhile is no outside change, and is added at the last moment.
        List<RecountedPartition> excess = new ArrayList<>();
        for (String partition : toRecount()) {
            writer.settle();
            PartitionAudit.Holding holding = audit.exact(partition);
            long rows = new FileCheck(
                            destination.storage(),
                            destination.table().location().resolve(partition),
                            partition,
                            holding)
                    .rows();
            excess.add(new RecountedPartition(
                    partition,
                    holding.surplus(),
                    rows - committedRows(partition) + unsettledRows(partition, holding),
                    null));
        }
        Entry.Accept entry = writer.append(state -> {
                    List<RecountedPartition> restated = excess.stream()
                            .map(found -> new RecountedPartition(
                                    found.partition(),
                                    found.change(),
                                    found.rows() + committedRows(found.partition()),
                                    null))
                            .toList();
                    Stream<String> emptied = restated.stream()
                            .filter(partition -> partition.rows() == 0)
                            .map(RecountedPartition::partition);
                    List<String> unmarked = Stream.concat(
                                    emptied,
                                    directories(Finding.Kind.SUCCESS).stream().filter(directory -> restated.stream()
                                            .noneMatch(partition -> partition.rows() > 0
                                                    && (partition.partition() + "/").startsWith(directory + "/"))))
                            .distinct()
                            .toList();
                    // The gaps are found by the state that the entry follows. An older one could show a gap that the
                    // job has since read through.
                    return Optional.of(new Entry.Accept(
                            state.head() + 1,
                            clock.instant(),
                            note,
                            gaps(),
                            restated,
                            rejectDays,
                            unmarked,
                            directories(Finding.Kind.METASTORE),
                            formerOwner
                                    .map(former -> destination.spec().name().toString())
                                    .orElse(null)));
                })
                .orElseThrow();
        return result(entry.number(), entry.gaps());
    }

    /** Those whose files have changed, and those that lack only their marker, which a recount writes again. */
    private Set<String> toRecount() {
        Set<String> partitions = new TreeSet<>(directories(Finding.Kind.FILES));
        for (String directory : directories(Finding.Kind.SUCCESS)) {
            ledger.state().partitions().forEach((partition, tally) -> {
                if ((partition + "/").startsWith(directory + "/")
                        && tally.isSealed()
                        && !directories(Finding.Kind.METASTORE).contains(partition)) {
                    partitions.add(partition);
                }
            });
        }
        return partitions;
    }

    private long committedRows(String partition) {
        return Optional.ofNullable(ledger.state().partitions().get(partition))
                .map(Tally::rows)
                .orElse(0L);
    }

    /** The rows of the last entry's files that were left out of a holding, being still staged. */
    private long unsettledRows(String partition, PartitionAudit.Holding holding) {
        FileSet whole = ledger.state()
                .contents(partition)
                .plus(holding.plan().map(plan -> plan.past().change()).orElse(FileSet.NONE));
        Set<String> found = holding.found().stream().map(Storage.Item::name).collect(toSet());
        return whole.equals(holding.expected())
                ? 0
                : ledger.head().orElseThrow().files().stream()
                        .filter(file -> file.partition().equals(partition) && !found.contains(file.name()))
                        .mapToLong(DataFile::rows)
                        .sum();
    }

    private List<Gap> gaps() {
        return findings.stream().anyMatch(finding -> finding.kind() == Finding.Kind.LEDGER)
                ? List.of()
                : Gaps.find(
                        destination.spec(),
                        ledger.state(),
                        kafka,
                        kafka.describe(destination.spec().topics()));
    }

    private List<String> directories(Finding.Kind kind) {
        return findings.stream()
                .filter(finding -> finding.kind() == kind && !isRefused(finding))
                .map(Finding::directory)
                .toList();
    }

    /** Nothing is accepted in a directory that has a damaged file, and nothing at all on a damaged ledger. */
    private boolean isRefused(Finding finding) {
        return findings.stream()
                .anyMatch(other -> other.kind() == Finding.Kind.LEDGER
                        || (other.kind() == Finding.Kind.CONTENT
                                && other.directory().equals(finding.directory())));
    }

    private Result result(@Nullable Long entry, List<Gap> gaps) {
        Map<Boolean, List<String>> byDamage =
                findings.stream().collect(partitioningBy(this::isRefused, mapping(Finding::message, toList())));
        return new Result(
                destination.spec().name().toString(),
                entry,
                Stream.of(
                                formerOwner.stream()
                                        .map(former -> "The ledger, offsets and rows of " + former
                                                + " are to be this table's."),
                                pause.stream(),
                                gaps.stream().map(Gap::description).distinct(),
                                byDamage.getOrDefault(false, List.of()).stream())
                        .flatMap(messages -> messages)
                        .toList(),
                byDamage.getOrDefault(true, List.of()));
    }
}
