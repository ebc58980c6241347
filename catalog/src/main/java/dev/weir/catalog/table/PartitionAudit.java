package dev.weir.catalog.table;

import static java.util.stream.Collectors.toSet;

import dev.weir.catalog.ledger.DataFile;
import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.ledger.FileSet;
import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Plans;
import dev.weir.storage.FileNames;
import dev.weir.storage.Staging;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sets the files that a partition has beside those that the ledger and its compactions say it should have. */
public final class PartitionAudit {
    /** @param found without the files that a commit or a compaction is just now adding or removing */
    public record Holding(FileSet expected, List<Storage.Item> found, Optional<Plan> plan) {
        public FileSet surplus() {
            return FileSet.of(found).minus(expected);
        }

        public boolean differs() {
            return !surplus().equals(FileSet.NONE);
        }
    }

    private final OpenTable open;
    private final Storage storage;
    private final Ledger ledger;
    private final Plans plans;

    public PartitionAudit(OpenTable open, Ledger ledger) {
        this.open = open;
        this.storage = open.storage();
        this.ledger = ledger;
        this.plans = new Plans(storage, open.directory());
    }

    /** By the ledger as it was last read, so a commit since then looks like a difference. Safe from several threads. */
    public Holding quick(String partition) throws IOException {
        while (true) {
            Optional<Plan> plan = plans.latest(partition);
            List<Storage.Item> files = storage.dataFiles(open.table().location().resolve(partition));
            if (plans.latest(partition).map(Plan::step).equals(plan.map(Plan::step))) {
                Set<String> passing = plan.map(PartitionAudit::passing).orElse(Set.of());
                return new Holding(
                        ledger.state()
                                .contents(partition)
                                .plus(plan.map(last -> last.past().change()).orElse(FileSet.NONE)),
                        without(files, passing),
                        plan);
            }
        }
    }

    /** Right while the jobs run. It reads new entries into the ledger. */
    public Holding exact(String partition) throws IOException {
        List<DataFile> unsettled = staged(Entry::files);
        long head = ledger.state().head();
        Holding glance = quick(partition);
        // Entries that came meanwhile are in no expectation yet, so their files are only left out of what was found.
        List<DataFile> newer = since(head, Entry::files);
        return settle(glance, partition, unsettled, newer);
    }

    /**
     * Whether files whose rows the ledger counts are gone. Files that another writer has added are no loss. Once others'
     * files have been inherited or merged, the digests cannot tell whose is missing, and a partition that has only grown passes.
     */
    public boolean hasLostFiles(String partition, Holding holding) {
        FileSet inherited = ledger.state().outside().inherited().getOrDefault(partition, FileSet.NONE);
        FileSet ours = FileSet.of(holding.found().stream()
                .filter(file -> FileNames.crc32c(file.name()).isPresent())
                .toList());
        if (!holding.differs() || ours.equals(holding.expected().minus(inherited))) {
            return false;
        }
        boolean mayBeMixed = holding.plan().isPresent() || !inherited.equals(FileSet.NONE);
        FileSet surplus = holding.surplus();
        return !(mayBeMixed && ours.files() > 0 && surplus.files() > 0 && surplus.bytes() > 0);
    }

    /** The first of some partitions that has lost files, by the ledger as it was last read. */
    public Optional<String> firstWithLostFiles(Collection<String> partitions) throws IOException {
        for (String partition : partitions) {
            // One listing settles it for a partition that has never been compacted.
            FileSet found = FileSet.of(storage.dataFiles(open.table().location().resolve(partition)));
            if (!found.equals(ledger.state().contents(partition)) && hasLostFiles(partition, quick(partition))) {
                return Optional.of(partition);
            }
        }
        return Optional.empty();
    }

    /** As {@link #exact}, for a partition of the rejects table, which is never compacted. */
    public Holding exactRejects(String day) throws IOException {
        List<DataFile> unsettled = new ArrayList<>(staged(Entry::rejectFiles));
        List<DataFile> leaving = ledger.head().map(Entry::replayed).orElse(List.of());
        long head = ledger.state().head();
        Holding glance = new Holding(
                ledger.state().rejectDays().getOrDefault(day, FileSet.NONE),
                storage.dataFiles(open.table().rejectsLocation().resolve(day)),
                Optional.empty());
        // A newer replay's files are still expected, unless they are as new, and may or may not have been found.
        List<DataFile> replayed = since(head, Entry::replayed);
        List<DataFile> newer = since(head, Entry::rejectFiles);
        replayed.stream()
                .filter(file -> !newer.contains(file) && !unsettled.contains(file))
                .toList()
                .forEach(unsettled::add);
        return settle(
                glance,
                day,
                unsettled,
                Stream.concat(newer.stream(), leaving.stream()).toList());
    }

    /** Catches up, and returns those files of the last entry that may not be in their place yet. */
    private List<DataFile> staged(Function<Entry, List<DataFile>> filesOf) throws IOException {
        ledger.catchUp();
        Set<String> stems = new Staging(storage, open.directory()).stems();
        return ledger.head().map(filesOf).orElse(List.of()).stream()
                .filter(file -> stems.contains(FileNames.stem(file.name())))
                .toList();
    }

    private List<DataFile> since(long head, Function<Entry, List<DataFile>> filesOf) throws IOException {
        List<DataFile> files = new ArrayList<>();
        for (Optional<Entry> next = ledger.read(head + 1);
                next.isPresent();
                next = ledger.read(next.get().number() + 1)) {
            files.addAll(filesOf.apply(next.get()));
        }
        return files;
    }

    private static Holding settle(Holding glance, String partition, List<DataFile> unsettled, List<DataFile> newer) {
        FileSet expected = unsettled.stream()
                .filter(file -> file.partition().equals(partition))
                .map(DataFile::contents)
                .reduce(glance.expected(), FileSet::minus);
        return new Holding(
                expected,
                without(
                        glance.found(),
                        Stream.concat(unsettled.stream(), newer.stream())
                                .map(DataFile::name)
                                .collect(toSet())),
                glance.plan());
    }

    /** The files that may or may not be at home in a plan's present phase. */
    private static Set<String> passing(Plan plan) {
        return switch (plan.phase()) {
            case BACK -> plan.outputs().stream().map(DataFile::name).collect(toSet());
            case REPLACED -> plan.inputs().stream().map(Plan.Input::name).collect(toSet());
            default -> Set.of();
        };
    }

    private static List<Storage.Item> without(List<Storage.Item> files, Set<String> names) {
        return files.stream().filter(file -> !names.contains(file.name())).toList();
    }
}
