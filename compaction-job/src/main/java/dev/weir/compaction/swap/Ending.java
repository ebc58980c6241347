package dev.weir.compaction.swap;

import dev.weir.catalog.plan.Phase;
import dev.weir.catalog.plan.Plan;
import dev.weir.compaction.Target;
import dev.weir.model.Location;
import java.io.IOException;
import java.util.List;

/** Tidies after a plan whose end is recorded. Its marker goes last, so a later run finishes what this one does not. */
record Ending(Target table, Plan plan) {
    void tidy() throws IOException {
        table.storage()
                .deleteAll(plan.outputs().stream()
                        .map(output -> table.directory().staged(output.name()))
                        .toList());
        Plan.Abandonment why = plan.abandonment();
        if (why != null) {
            giveWay(why);
        } else if (plan.hasDetour() && !plan.outputs().isEmpty()) {
            new Repair(table).sweep(plan.id());
            table.metastore().orElseThrow().dropStatistics(table.name(), List.of(plan.partition()));
        }
        table.plans().retire(plan);
    }

    /** Leaves home with the inputs or the outputs but not both, and readers where the other writer's result is. */
    private void giveWay(Plan.Abandonment why) throws IOException {
        Home home = new Home(table, plan);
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
            table.metastore().orElseThrow().relocate(table.name(), plan.partition(), other, standing);
        }
    }
}
