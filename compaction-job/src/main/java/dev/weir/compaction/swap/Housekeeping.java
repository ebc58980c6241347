package dev.weir.compaction.swap;

import dev.weir.catalog.ledger.Entry;
import dev.weir.catalog.plan.Phase;
import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Plans;
import dev.weir.catalog.plan.RejectsExpiry;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.compaction.Attempts;
import dev.weir.compaction.Target;
import dev.weir.model.Location;
import dev.weir.model.schema.RejectsSchema;
import dev.weir.storage.FileNames;
import dev.weir.storage.Staging;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** What a run tidies beside its plans. Each method returns how many files it deleted. */
public final class Housekeeping {
    private final Target table;
    private final Storage storage;
    private final Commits commits;
    private final InstantSource clock;

    public Housekeeping(Target table, Commits commits, InstantSource clock) {
        this.table = table;
        this.storage = table.storage();
        this.commits = commits;
        this.clock = clock;
    }

    /** Sends home the readers of a partition that is at a detour and has no open plan. */
    public void repair(String partition, Location location) throws IOException {
        new Repair(table).bringHome(partition, location);
    }

    public int sweepDetours(Attempts attempts) throws IOException {
        AtomicInteger swept = new AtomicInteger();
        for (Storage.Item detour : storage.list(table.directory().detours())) {
            Optional<Plan> last = table.plans().latestByKey(Plans.keyIn(detour.name()));
            last.ifPresent(plan ->
                    attempts.attempt(plan.partition(), () -> swept.addAndGet(new Repair(table).sweep(detour.name()))));
        }
        return swept.get();
    }

    /** Deletes staged files that no commit and no plan can name any more. Staging is listed before either is read. */
    public int sweepStaging() throws IOException {
        Staging staging = new Staging(storage, table.directory());
        Set<String> unwanted = new HashSet<>();
        for (String stem : staging.stems()) {
            Optional<String> planId = FileNames.plan(stem);
            if (planId.isPresent()
                    && table.plans()
                            .latestByKey(Plans.keyIn(planId.get()))
                            .filter(plan -> plan.id().equals(planId.get()) && mayName(plan, stem))
                            .isEmpty()) {
                unwanted.add(stem);
            }
        }
        long epoch = commits.latest().opening().map(Entry.Open::firstLiveEpoch).orElse(0L);
        return staging.sweep(item -> unwanted.contains(FileNames.stem(item.name())))
                + staging.sweepBefore(epoch, clock.instant());
    }

    public int expireRejects() throws IOException {
        Optional<Duration> retention =
                table.managed().map(managed -> managed.spec().rejects().retention());
        if (retention.isEmpty()) {
            return 0;
        }
        ManagedTable managed = table.managed().orElseThrow();
        LocalDate firstKept = LocalDate.ofInstant(
                clock.instant().minus(retention.get()), managed.spec().timeZone());
        List<Storage.Item> expired = storage.list(managed.rejectsLocation()).stream()
                .filter(day ->
                        RejectsSchema.day(day.name()).filter(firstKept::isAfter).isPresent())
                .toList();
        if (!expired.isEmpty()
                && RejectsExpiry.read(storage, table.directory()).before().isBefore(firstKept)) {
            new RejectsExpiry(firstKept).write(storage, table.directory());
        }
        int deleted = 0;
        for (Storage.Item day : expired) {
            table.metastore()
                    .ifPresent(metastore -> metastore.dropPartition(table.name().rejects(), day.name()));
            List<Location> files = storage.list(day.location()).stream()
                    .filter(file -> FileNames.epoch(file.name()).isPresent())
                    .map(Storage.Item::location)
                    .toList();
            storage.deleteAll(files);
            storage.deleteIfEmpty(day.location());
            deleted += files.size();
        }
        return deleted;
    }

    private static boolean mayName(Plan plan, String stem) {
        return plan.phase() == Phase.MERGE
                || (!plan.phase().isOver()
                        && plan.outputs().stream().anyMatch(output -> FileNames.stem(output.name())
                                .equals(stem)));
    }
}
