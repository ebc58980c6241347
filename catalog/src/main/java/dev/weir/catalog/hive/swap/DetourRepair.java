package dev.weir.catalog.hive.swap;

import dev.weir.catalog.hive.plan.Detours;
import dev.weir.catalog.hive.plan.Plan;
import dev.weir.catalog.hive.plan.Plans;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.util.Optional;

/** Cleans up the detours of closed plans. A process that was paused may send files or readers there long after the close. */
record DetourRepair(Table table, PartitionLocations locations) {
    /** Sends readers home from a detour, unless its plan is open. Refuses if another writer's only copy may be there. */
    void bringHome(String partition, Location location) throws IOException {
        String planId = Detours.planOf(location).orElseThrow();
        Plans plans = new Plans(table);
        Optional<Plan> plan = plans.latest(partition).filter(last -> last.id().equals(planId));
        Optional<Location> overwritten = plan.map(Plan::abandonment).map(Plan.Abandonment::standing);
        if (overwritten.isPresent() && overwritten.equals(plan.map(Plan::home))) {
            locations.move(partition, location, overwritten.get());
        } else if (plans.isWeirsDetour(planId)) {
            sweep(planId);
        } else {
            throw WeirException.data("Another writer left it at " + location
                    + ", which may hold its only copy. Move its files to " + Detours.homeOf(location)
                    + " in place of those there, and set its location to that.");
        }
    }

    /** Deletes a closed plan's detour, after bringing foreign files and readers home. Returns its number of files. */
    int sweep(String planId) throws IOException {
        Optional<Plan> found = new Plans(table).latestInPartitionOf(planId);
        if (found.isEmpty() || !table.format().hasCatalog()) {
            return 0;
        }
        Plan last = found.get();
        if (last.past().abandoned().contains(planId)
                || (last.id().equals(planId) && !last.phase().isOver())) {
            return 0;
        }
        DetourDirectory detour = new DetourDirectory(table, planId, last.partition());
        detour.copyForeignFilesTo(last.home());
        locations.move(last.partition(), detour.location(), last.home());
        return detour.delete();
    }
}
