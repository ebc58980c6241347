package dev.weir.catalog.hive.swap;

import dev.weir.catalog.hive.plan.Phase;
import dev.weir.catalog.hive.plan.Plan;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a partition's readers are, and what is in both of its places. It shows what other writers have done. */
record Observation(Plan plan, Optional<Location> location, HomeDirectory home, DetourDirectory detour) {
    /** The location is read first, as readers are sent to a place only once it is filled. */
    static Observation of(Table table, Readers readers, Plan plan) throws IOException {
        Optional<Location> location = plan.hasDetour()
                ? Optional.ofNullable(
                        readers.locations(List.of(plan.partition())).get(plan.partition()))
                : Optional.of(plan.home());
        return new Observation(
                plan,
                location,
                new HomeDirectory(table, plan),
                new DetourDirectory(table, plan.id(), plan.partition()));
    }

    boolean readersAreAway() {
        return location.equals(Optional.of(detour.location()));
    }

    /** Why the plan cannot go on, if so. Where the signs can be read in two ways, readers are left where they are. */
    Optional<Plan.Abandonment> disturbance() {
        if (location.isEmpty()) {
            return abandon("the partition was dropped", null);
        }
        if (!readersAreAway() && !location.get().equals(plan.home())) {
            return abandon("the partition was moved to " + location.get(), null);
        }
        boolean isReplaced = plan.phase().compareTo(Phase.REPLACED) >= 0;
        boolean isHomeWhole = isReplaced ? home.holdsOutputs() : home.holdsInputs();
        boolean mayHaveResultAtHome = !isHomeWhole && home.hasStrangers();
        if (!detour.holds(plan.outputs()) && (readersAreAway() || (detour.hasStrangers() && !mayHaveResultAtHome))) {
            return abandon(
                    "the partition was overwritten on its detour, which holds the only copy of the result",
                    detour.location());
        }
        boolean isDetourInUse =
                plan.hasDetour() && EnumSet.range(Phase.AWAY, Phase.REPLACED).contains(plan.phase());
        if (isHomeWhole && isDetourInUse && !detour.holds(plan.outputs())) {
            return abandon(
                    "its detour was deleted, as DROP PARTITION does in a managed table, so home may hold rows that were dropped",
                    null);
        }
        if (!isHomeWhole) {
            return abandon(
                    "the partition was overwritten at home, or lost a file there",
                    detour.hasStrangers() ? null : plan.home());
        }
        return Optional.empty();
    }

    private Optional<Plan.Abandonment> abandon(String reason, @Nullable Location standing) {
        return Optional.of(new Plan.Abandonment(plan.phase(), reason, standing));
    }
}
