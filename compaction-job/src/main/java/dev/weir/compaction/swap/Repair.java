package dev.weir.compaction.swap;

import dev.weir.catalog.plan.Plan;
import dev.weir.catalog.plan.Plans;
import dev.weir.compaction.Target;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.util.Optional;

/** Clears the detours of closed plans, to which a process that slept may yet send files or readers. */
record Repair(Target table) {
    /** Sends readers home from a detour, unless its plan is open. Refuses one that may hold another's only copy. */
    void bringHome(String partition, Location location) throws IOException {
        String planId = TableDirectory.planOfDetour(location).orElseThrow();
        Optional<Plan> last = table.plans().latest(partition);
        boolean isMeantHome =
                last.map(Plan::abandonment).map(Plan.Abandonment::standing).equals(last.map(Plan::home))
                        && last.map(Plan::id).equals(Optional.of(planId));
        if (isMeantHome) {
            table.metastore()
                    .orElseThrow()
                    .relocate(
                            table.name(),
                            partition,
                            location,
                            last.orElseThrow().home());
        } else if (table.plans().answersFor(planId)) {
            sweep(planId);
        } else {
            throw WeirException.data("Another writer left it at " + location
                    + ", which may hold its only copy. Move its files to " + TableDirectory.withoutDetour(location)
                    + " in place of those there, and set its location to that.");
        }
    }

    /** Empties a detour if its plan is closed, once others' files and the readers are home. Returns how many files. */
    int sweep(String planId) throws IOException {
        Optional<Plan> found = table.plans().latestByKey(Plans.keyIn(planId));
        if (found.isEmpty() || table.metastore().isEmpty()) {
            return 0;
        }
        Plan last = found.get();
        if (last.past().abandoned().contains(planId)
                || (last.id().equals(planId) && !last.phase().isOver())) {
            return 0;
        }
        Detour detour = new Detour(table, planId, last.partition());
        detour.copyStrangersTo(last.home());
        table.metastore().get().relocate(table.name(), last.partition(), detour.location(), last.home());
        return detour.empty();
    }
}
