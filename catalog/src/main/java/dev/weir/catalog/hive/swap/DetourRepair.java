package dev.weir.catalog.hive.swap;

import dev.weir.catalog.hive.plan.Detours;
import dev.weir.catalog.hive.plan.Plan;
import dev.weir.catalog.hive.plan.Plans;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.util.Optional;

/** Clears the detours of closed plans, to which a process that slept may yet send files or readers. */
record DetourRepair(Table table, Readers readers) {
    /** Sends readers home from a detour, unless its plan is open. Refuses one that may hold another's only copy. */
    void bringHome(String partition, Location location) throws IOException {
        String planId = Detours.planOf(location).orElseThrow();
        Optional<Plan> last = new Plans(table).latest(partition);
        boolean isMeantHome =
                last.map(Plan::abandonment).map(Plan.Abandonment::standing).equals(last.map(Plan::home))
                        && last.map(Plan::id).equals(Optional.of(planId));
        if (isMeantHome) {
            readers.send(partition, location, last.orElseThrow().home());
        } else if (new Plans(table).answersFor(planId)) {
            sweep(planId);
        } else {
            throw WeirException.data("Another writer left it at " + location
                    + ", which may hold its only copy. Move its files to " + Detours.homeOf(location)
                    + " in place of those there, and set its location to that.");
        }
    }

    /** Empties a detour if its plan is closed, once others' files and the readers are home. Returns how many files. */
    int sweep(String planId) throws IOException {
        Optional<Plan> found = new Plans(table).latestByKey(Plans.keyIn(planId));
        if (found.isEmpty() || !table.format().hasCatalog()) {
            return 0;
        }
        Plan last = found.get();
        if (last.past().abandoned().contains(planId)
                || (last.id().equals(planId) && !last.phase().isOver())) {
            return 0;
        }
        DetourDirectory detour = new DetourDirectory(table, planId, last.partition());
        detour.copyStrangersTo(last.home());
        readers.send(last.partition(), detour.location(), last.home());
        return detour.empty();
    }
}
