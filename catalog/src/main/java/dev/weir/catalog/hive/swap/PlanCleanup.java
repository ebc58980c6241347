package dev.weir.catalog.hive.swap;

import dev.weir.catalog.hive.plan.Phase;
import dev.weir.catalog.hive.plan.Plan;
import dev.weir.catalog.hive.plan.Plans;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import java.io.IOException;
import java.util.List;

/** Tidies after a plan whose end is recorded. Its marker goes last, so a later run finishes what this one does not. */
record PlanCleanup(Table table, Readers readers, Plan plan) {
    void tidy() throws IOException {
        table.storage()
                .deleteAll(plan.outputs().stream()
                        .map(output -> table.directory().staged(output.name()))
                        .toList());
        Plan.Abandonment why = plan.abandonment();
        if (why != null) {
            giveWay(why);
        } else if (plan.hasDetour() && !plan.outputs().isEmpty()) {
            new DetourRepair(table, readers).sweep(plan.id());
            readers.metastore().orElseThrow().dropStatistics(table.name(), List.of(plan.partition()));
        }
        new Plans(table).retire(plan);
    }

    /** Leaves home with the inputs or the outputs but not both, and readers where the other writer's result is. */
    private void giveWay(Plan.Abandonment why) throws IOException {
        HomeDirectory home = new HomeDirectory(table, plan);
        if (why.phase() == Phase.BACK) {
            // A plan that came back from a backup may have ended long ago, and then its outputs are the only copy.
            if (home.hasStrangersSinceClaim() || home.holdsAnyInput()) {
                home.deleteOutputs();
            }
        } else if (why.phase() == Phase.REPLACED && home.holdsOutputs()) {
            home.deleteInputs();
        }
        Location standing = why.standing();
        if (standing != null && plan.hasDetour()) {
            Location other = standing.equals(plan.home()) ? plan.detour(table.directory()) : plan.home();
            readers.send(plan.partition(), other, standing);
        }
    }
}
