package dev.weir.compaction.swap;

import dev.weir.catalog.plan.Phase;
import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Plans;
import dev.weir.compaction.Target;
import dev.weir.compaction.select.Candidate;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Takes plans for this run, and records their steps. Leases expire; plans do not. */
public final class Claims {
    public static final Duration LEASE = Duration.ofMinutes(10);

    /** How soon to look again at a plan that another compactor is working on. */
    private static final Duration SOON = Duration.ofSeconds(5);

    private final String holder = UUID.randomUUID().toString();
    private final Target table;
    private final Plans plans;
    private final InstantSource clock;

    public Claims(Target table, InstantSource clock) {
        this.table = table;
        this.plans = table.plans();
        this.clock = clock;
    }

    public Plan claim(Candidate candidate) throws IOException, Wait {
        Optional<Plan> last = plans.latest(candidate.partition());
        Plan plan = Plan.after(
                        last,
                        candidate.partition(),
                        candidate.home(),
                        table.metastore().isPresent(),
                        candidate.inputs(),
                        terms())
                .leased(newLease());
        if ((last.isPresent() && !isTidy(last.get())) || !plans.claim(plan)) {
            throw overtaken(plan);
        }
        return plan;
    }

    /** The plan that a marker stands for. Nothing, and no marker either, if it never came to be or is long gone. */
    public Optional<Plan> planOf(Plans.Marker marker) throws IOException {
        Optional<Plan> last = plans.latest(marker.partition());
        if (last.isPresent() && last.get().number() == marker.number()) {
            return last;
        }
        Plan nothing = Plan.after(
                        last,
                        marker.partition(),
                        table.directory().root().resolve(marker.partition()),
                        false,
                        List.of(),
                        terms())
                .entering(Phase.CLOSED, clock.instant());
        if (nothing.number() == marker.number()) {
            // Its claim may yet come, and would then have no marker. So take its number.
            plans.record(nothing);
            return plans.latest(marker.partition());
        }
        plans.unmark(marker);
        return Optional.empty();
    }

    /** The plan with this run's lease on it. */
    public Plan lease(Plan plan) throws IOException, Wait {
        refuseIfLeased(plan);
        return plan.lease() != null && plan.lease().holder().equals(holder) ? plan : record(plan.leased(newLease()));
    }

    void refuseIfLeased(Plan plan) throws Wait {
        Plan.Lease lease = plan.lease();
        if (lease != null && !lease.holder().equals(holder) && lease.until().isAfter(clock.instant())) {
            throw new Wait(
                    plan,
                    clock.instant().plus(SOON),
                    "another compactor has it, or had it and stopped, until "
                            + lease.until().truncatedTo(ChronoUnit.SECONDS));
        }
    }

    /** Records the next phase, with a lease if work follows at once. */
    Plan enter(Plan plan, Phase phase) throws IOException, Wait {
        boolean isWork = phase == Phase.OUT || phase == Phase.BACK || phase == Phase.REPLACED;
        return record(plan.entering(phase, clock.instant()).leased(isWork ? newLease() : null));
    }

    Plan record(Plan changed) throws IOException, Wait {
        Plan next = changed.nextStep();
        if (!plans.record(next)) {
            throw overtaken(changed);
        }
        return next;
    }

    /** Makes sure, just before a swap, that the plan has not moved on. */
    void recheck(Plan plan) throws IOException, Wait {
        if (plans.latest(plan.partition())
                .filter(latest -> latest.step() == plan.step())
                .isEmpty()) {
            throw overtaken(plan);
        }
    }

    Wait overtaken(Plan plan) {
        return new Wait(plan, clock.instant().plus(SOON), "another compactor has it");
    }

    /** A file that is both at home and in an old detour must not be merged, or the sweep would bring it home again. */
    private boolean isTidy(Plan last) throws IOException {
        if (!last.phase().isOver() || plans.isMarked(last)) {
            return false;
        }
        for (Storage.Item detour : table.storage().list(table.directory().detours())) {
            String id = detour.name();
            if (Plans.keyIn(id).equals(Plan.keyOf(last.partition()))
                    && !last.past().abandoned().contains(id)
                    && new Detour(table, id, last.partition()).hasStrangers()) {
                return false;
            }
        }
        return true;
    }

    private Plan.Terms terms() {
        return new Plan.Terms(
                clock.instant(), table.directory().root(), table.settings().grace());
    }

    private Plan.Lease newLease() {
        return new Plan.Lease(holder, clock.instant().plus(LEASE));
    }
}
