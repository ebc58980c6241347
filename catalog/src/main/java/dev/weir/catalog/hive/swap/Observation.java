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

/** A partition's location, and listings of its home and its detour, which show what other writers have done. */
record Observation(Plan plan, Optional<Location> location, HomeDirectory home, DetourDirectory detour) {
    /** The location is read first, as readers are sent to a place only once it is filled. */
    static Observation of(Table table, PartitionLocations locations, Plan plan) throws IOException {
        String partition = plan.partition();
        Optional<Location> location = Optional.ofNullable(
                plan.hasDetour() ? locations.of(List.of(partition)).get(partition) : plan.home());
        return new Observation(
                plan, location, new HomeDirectory(table, plan), new DetourDirectory(table, plan.id(), partition));
    }

    boolean isOnDetour() {
        return location.equals(Optional.of(detour.location()));
    }

    /** What another writer has done that ends the plan, if anything. If its result could be in either place, readers stay. */
    Optional<Plan.Abandonment> conflict() {
        if (location.isEmpty()) {
            return abandon("the partition was dropped", null);
        }
        if (!isOnDetour() && !location.get().equals(plan.home())) {
            return abandon("the partition was moved to " + location.get(), null);
        }
        boolean isReplaced = plan.phase().compareTo(Phase.REPLACED) >= 0;
        boolean isHomeIntact = isReplaced ? home.holdsOutputs() : home.holdsInputs();
        boolean mayHaveResultAtHome = !isHomeIntact && home.hasForeignFiles();
        if (!detour.holds(plan.outputs()) && (isOnDetour() || (detour.hasForeignFiles() && !mayHaveResultAtHome))) {
            return abandon(
                    "the partition was overwritten on its detour, which holds the only copy of the result",
                    detour.location());
        }
        boolean isDetourInUse =
                plan.hasDetour() && EnumSet.range(Phase.AWAY, Phase.REPLACED).contains(plan.phase());
        if (isHomeIntact && isDetourInUse && !detour.holds(plan.outputs())) {
            return abandon(
                    "its detour was deleted, as DROP PARTITION does in a managed table, so home may hold rows that were dropped",
                    null);
        }
        if (!isHomeIntact) {
            return abandon(
                    "the partition was overwritten at home, or lost a file there",
                    detour.hasForeignFiles() ? null : plan.home());
        }
        return Optional.empty();
    }

    private Optional<Plan.Abandonment> abandon(String reason, @Nullable Location resultAt) {
        return Optional.of(new Plan.Abandonment(plan.phase(), reason, resultAt));
    }
}
