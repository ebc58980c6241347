package dev.weir.compaction.select;

import static java.util.Comparator.comparingInt;

import dev.weir.catalog.ledger.FileSet;
import dev.weir.catalog.ledger.Tally;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Survey;
import dev.weir.compaction.Limits;
import dev.weir.compaction.Outcome;
import dev.weir.compaction.Target;
import dev.weir.compaction.swap.Commits;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.storage.FileNames;
import dev.weir.storage.Staging;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the partitions with most to gain. It goes by a pipeline's ledger where there is one, and else by listing. */
public final class Planner {
    /** How long after a compaction its partition's location is still checked, should a stale compactor have moved it. */
    private static final Duration WATCHED = Duration.ofDays(7);

    /**
     * @param candidates the best first
     * @param strays partitions that are at the detour of a plan that is closed
     */
    public record Selection(List<Candidate> candidates, Map<String, Location> strays, List<Outcome> refusals) {}

    private final Target table;
    private final TableSpec.Compaction settings;
    private final Commits commits;
    private final InstantSource clock;
    private final Map<String, Survey.Seen> seen = new TreeMap<>();

    public Planner(Target table, Commits commits, InstantSource clock) {
        this.table = table;
        this.settings = table.settings();
        this.commits = commits;
        this.clock = clock;
    }

    /** @param busy partitions to leave out */
    public Selection select(Limits limits, Set<String> busy) throws IOException {
        Survey survey = survey();
        Set<String> wanted = new TreeSet<>(
                !settings.isEnabled() ? List.of() : table.managed().isPresent() ? due(survey) : everyPartition());
        wanted.removeIf(partition -> !limits.admits(partition));
        Set<String> located = new TreeSet<>(wanted);
        survey.partitions().forEach((partition, last) -> {
            if (last.compactedAt() != null
                    && last.compactedAt().isAfter(clock.instant().minus(WATCHED))) {
                located.add(partition);
            }
        });
        located.removeAll(busy);

        Selection found = new Selection(new ArrayList<>(), new TreeMap<>(), new ArrayList<>());
        for (Map.Entry<String, Location> partition : new TreeMap<>(table.locations(located)).entrySet()) {
            try {
                if (TableDirectory.planOfDetour(partition.getValue()).isPresent()) {
                    found.strays().put(partition.getKey(), partition.getValue());
                } else if (wanted.contains(partition.getKey())) {
                    examine(partition.getKey(), partition.getValue()).ifPresent(found.candidates()::add);
                }
            } catch (IOException failure) {
                found.refusals().add(Outcome.failed(partition.getKey(), WeirException.rootMessage(failure)));
            }
        }
        return new Selection(best(found.candidates(), limits.maxBytes()), found.strays(), found.refusals());
    }

    /** Records what was seen, and how the partitions whose plans have closed now stand. */
    public void remember(Collection<Outcome> outcomes) throws IOException {
        if (table.managed().isEmpty()) {
            return;
        }
        for (Outcome outcome : outcomes) {
            if (outcome.state() == Outcome.State.COMPACTED || outcome.state() == Outcome.State.UNCHANGED) {
                examine(outcome.partition(), table.directory().root().resolve(outcome.partition()));
            }
        }
        if (!seen.isEmpty()) {
            Map<String, Survey.Seen> all = new TreeMap<>(survey().partitions());
            all.putAll(seen);
            new Survey(settings.targetBytes(), all).write(table.storage(), table.directory());
            seen.clear();
        }
    }

    private Survey survey() throws IOException {
        Survey stored =
                table.managed().isPresent() ? Survey.read(table.storage(), table.directory()) : new Survey(0, Map.of());
        return stored.targetBytes() == settings.targetBytes() ? stored : new Survey(settings.targetBytes(), Map.of());
    }

    private List<String> due(Survey survey) throws IOException {
        List<String> due = new ArrayList<>();
        commits.latest().partitions().forEach((partition, tally) -> {
            boolean isDone = survey.seen(partition)
                    .filter(last -> last.isDone() && last.entry() == tally.entry())
                    .isPresent();
            if (!isDone && survey.smallFiles(partition, tally) >= (isSettled(tally) ? 2 : settings.minFiles())) {
                due.add(partition);
            }
        });
        return due;
    }

    /** A partition that has no period is never sealed, and is settled by its age alone. */
    private boolean isSettled(Tally tally) {
        return (tally.isSealed() || tally.period() == null) && isOld(tally.changedAt());
    }

    private boolean isOld(Instant time) {
        return !time.plus(settings.minAge()).isAfter(clock.instant());
    }

    private List<String> everyPartition() throws IOException {
        if (table.metastore().isEmpty()) {
            return List.copyOf(table.storage()
                    .partitionsBelow(table.directory().root(), "")
                    .keySet());
        }
        Metastore metastore = table.metastore().get();
        return metastore.table(table.name()).orElseThrow().partitionKeys().isEmpty()
                ? List.of("")
                : metastore.partitions(table.name());
    }

    private Optional<Candidate> examine(String partition, Location home) throws IOException {
        if (!home.sharesStoreWith(table.directory().root())) {
            throw new IOException("it is at " + home + ", in another store than its table");
        }
        Optional<Tally> tally = table.managed().isPresent()
                ? Optional.ofNullable(commits.state().partitions().get(partition))
                : Optional.empty();
        boolean isWhole = tally.isEmpty() || !commits.isInFlight(partition);
        List<Storage.Item> files = table.storage().list(home).stream()
                .filter(item -> !item.isHidden())
                .toList();
        List<Storage.Item> small = files.stream()
                .filter(file -> !file.isDirectory() && file.bytes() > 0 && settings.isSmall(file.bytes()))
                .toList();
        Plan.Past past = small.isEmpty() && tally.isEmpty()
                ? Plan.Past.NONE
                : table.plans().latest(partition).map(Plan::past).orElse(Plan.Past.NONE);
        // Merging may shrink files below the band again. Only a file that no merge has met is a reason for another.
        boolean isDone = small.size() < 2
                || small.stream()
                        .allMatch(file -> FileNames.plan(file.name()).isPresent()
                                || past.unmatched().contains(file.name()));
        tally.ifPresent(committed -> seen.put(
                partition,
                new Survey.Seen(
                        committed.entry(),
                        committed.contents(),
                        files.size(),
                        small.size(),
                        FileSet.of(files).bytes(),
                        isDone && isWhole,
                        past.compactedAt())));
        if (isDone) {
            return Optional.empty();
        }
        if (table.metastore().isPresent() && files.stream().anyMatch(Storage.Item::isDirectory)) {
            throw new IOException(home
                    + " holds a directory, whose files a detour would hide. Move them up, or compact by --location");
        }
        // Listed after home: a file that is in both has not been published to everywhere that it may have to go.
        Set<String> staged = new Staging(table.storage(), table.directory()).stems();
        List<Plan.Input> ready = small.stream()
                .filter(file -> !staged.contains(FileNames.stem(file.name())))
                .filter(file -> tally.isPresent() || isOld(file.modified()))
                .map(Plan.Input::of)
                .toList();
        boolean isSettled =
                tally.map(this::isSettled).orElseGet(() -> files.stream().allMatch(file -> isOld(file.modified())));
        return Optional.of(Candidate.of(partition, home, Groups.of(ready, settings.targetBytes())))
                .filter(candidate -> candidate.groups() > 0 && (isSettled || ready.size() >= settings.minFiles()));
    }

    private List<Candidate> best(List<Candidate> candidates, long maxBytes) {
        List<Candidate> chosen = new ArrayList<>();
        long left = maxBytes;
        for (Candidate candidate : candidates.stream()
                .sorted(comparingInt(Candidate::gain).reversed())
                .toList()) {
            Candidate part = candidate.within(left, settings.targetBytes());
            if (part.groups() > 0) {
                chosen.add(part);
                left -= part.bytes();
            }
        }
        return chosen;
    }
}
