package dev.weir.compaction;

import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.groupingBy;

import dev.weir.catalog.plan.Phase;
import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Plans;
import dev.weir.compaction.merge.MergeResult;
import dev.weir.compaction.merge.MergeTask;
import dev.weir.compaction.merge.Merger;
import dev.weir.compaction.select.Candidate;
import dev.weir.compaction.select.Planner;
import dev.weir.compaction.swap.Claims;
import dev.weir.compaction.swap.Commits;
import dev.weir.compaction.swap.Housekeeping;
import dev.weir.compaction.swap.Swapper;
import dev.weir.compaction.swap.Wait;
import dev.weir.model.Time;
import dev.weir.model.WeirException;
import dev.weir.storage.Staging;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run over one table. A failure in one partition is its outcome, and stops no other. */
public final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

    /** Partitions are claimed and merged about this many groups at a time, which bounds what is staged at once. */
    private static final int WAVE = 64;

    private final Target table;
    private final Merger merger;
    private final Time time;
    private final Planner planner;
    private final Claims claims;
    private final Swapper swapper;
    private final Housekeeping housekeeping;
    private final Map<String, Outcome> outcomes = new TreeMap<>();
    private final List<Plan> unmerged = new ArrayList<>();
    private int swept;
    private int expired;

    public Compactor(Target table, Merger merger, Time time) throws IOException {
        table.check();
        Commits commits = new Commits(table, time);
        this.table = table;
        this.merger = merger;
        this.time = time;
        this.planner = new Planner(table, commits, time);
        this.claims = new Claims(table, time);
        this.swapper = new Swapper(table, claims, commits, time);
        this.housekeeping = new Housekeeping(table, commits, time);
    }

    /** Says what {@link #run} would begin, and which plans are open. It writes nothing. */
    public TableReport dryRun(Limits limits) throws IOException {
        for (Plans.Marker marker : table.plans().markers()) {
            table.plans()
                    .latest(marker.partition())
                    .filter(plan -> !plan.phase().isOver())
                    .ifPresent(plan -> note(
                            Outcome.of(plan, Outcome.State.WAITING, null, "its plan is in the phase " + plan.phase())));
        }
        Planner.Selection selection = planner.select(limits, outcomes.keySet());
        selection.refusals().forEach(this::note);
        selection.candidates().forEach(candidate -> note(candidate.outcome()));
        return report();
    }

    /** Advances every open plan, begins new ones, and tidies. It waits out no grace period. */
    public TableReport run(Limits limits) throws IOException {
        Staging.checkPutIfAbsent(table.storage(), table.directory());
        expired += housekeeping.expireRejects();
        resume(limits);
        swept += housekeeping.sweepDetours(this::attempt);
        outcomes.values().removeIf(outcome -> outcome.state() == Outcome.State.UNCHANGED);
        Planner.Selection selection = planner.select(limits, outcomes.keySet());
        selection.refusals().forEach(this::note);
        selection
                .strays()
                .forEach((partition, location) -> attempt(partition, () -> housekeeping.repair(partition, location)));
        int groups = 0;
        for (Candidate candidate : selection.candidates()) {
            if (time.instant().isBefore(limits.deadline())) {
                attempt(candidate.partition(), () -> unmerged.add(claims.claim(candidate)));
                groups += candidate.groups();
            }
            if (groups >= WAVE) {
                mergeWave(limits);
                groups = 0;
            }
        }
        mergeWave(limits);
        return finish();
    }

    /** When a plan that this run left waiting can next be advanced. */
    public Optional<Instant> nextDue() {
        return outcomes.values().stream()
                .filter(outcome -> outcome.state() == Outcome.State.WAITING)
                .map(Outcome::until)
                .filter(Objects::nonNull)
                .min(naturalOrder());
    }

    /** Advances the open plans again, and begins none. */
    public TableReport advance(Limits limits) throws IOException {
        outcomes.values().removeIf(outcome -> outcome.state() == Outcome.State.WAITING);
        resume(limits);
        return finish();
    }

    private void resume(Limits limits) throws IOException {
        for (Plans.Marker marker : table.plans().markers()) {
            attempt(marker.partition(), () -> {
                Optional<Plan> plan = claims.planOf(marker);
                if (plan.isPresent() && plan.get().phase() == Phase.MERGE) {
                    // A filter must be able to pass over a merge that ended the last run.
                    if (limits.admits(marker.partition())) {
                        unmerged.add(claims.lease(plan.get()));
                    }
                } else if (plan.isPresent()) {
                    note(swapper.advance(plan.get(), limits.graceOf(plan.get())));
                }
            });
        }
        mergeWave(limits);
    }

    private void mergeWave(Limits limits) throws IOException {
        List<Plan> plans = List.copyOf(unmerged);
        unmerged.clear();
        List<MergeTask> tasks = plans.stream()
                .flatMap(plan -> MergeTask.of(table, plan, limits.deadline()).stream())
                .toList();
        Map<String, List<MergeResult>> results =
                tasks.isEmpty() ? Map.of() : merge(tasks).stream().collect(groupingBy(MergeResult::planId));
        for (Plan plan : plans) {
            attempt(
                    plan.partition(),
                    () -> note(
                            swapper.conclude(plan, results.getOrDefault(plan.id(), List.of()), limits.graceOf(plan))));
        }
    }

    /** A job that fails is the failure of its partitions, and of no other. */
    private List<MergeResult> merge(List<MergeTask> tasks) throws IOException {
        try {
            return merger.merge(tasks);
        } catch (WeirException failure) {
            LOG.error("Could not merge in {}", table.label(), failure);
            return tasks.stream().map(task -> MergeResult.failed(task, failure)).toList();
        }
    }

    private TableReport finish() throws IOException {
        swept += housekeeping.sweepStaging();
        planner.remember(outcomes.values());
        return report();
    }

    private TableReport report() {
        return new TableReport(
                table.label(),
                outcomes.values().stream()
                        .filter(outcome -> outcome.state() != Outcome.State.UNCHANGED)
                        .toList(),
                swept,
                expired,
                table.settings().isEnabled()
                        ? null
                        : "Compaction is off for it. Set compaction.enabled to true to merge its files.",
                null);
    }

    private void attempt(String partition, Attempts.Work work) {
        try {
            work.run();
        } catch (Wait wait) {
            note(wait.outcome());
        } catch (IOException | RuntimeException failure) {
            LOG.error("Could not compact {} of {}", partition, table.label(), failure);
            note(Outcome.failed(partition, WeirException.of(failure).getMessage()));
        }
    }

    private void note(Outcome outcome) {
        outcomes.put(outcome.partition(), outcome);
    }
}
