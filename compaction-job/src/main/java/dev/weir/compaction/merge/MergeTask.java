package dev.weir.compaction.merge;

import dev.weir.catalog.plan.Plan;
import dev.weir.compaction.Target;
import dev.weir.compaction.select.Groups;
import dev.weir.model.Location;
import dev.weir.model.schema.Compression;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One group of files to merge.
 *
 * @param root of the table
 * @param compression null to keep the inputs'
 * @param deadline after which it is not begun
 */
public record MergeTask(
        String planId,
        String partition,
        Location root,
        Location home,
        List<Plan.Input> inputs,
        @Nullable Compression compression,
        Instant deadline) {
    public static List<MergeTask> of(Target table, Plan plan, Instant deadline) {
        return Groups.of(plan.inputs(), table.settings().targetBytes()).stream()
                .map(group -> new MergeTask(
                        plan.id(),
                        plan.partition(),
                        table.directory().root(),
                        plan.home(),
                        group,
                        table.compression(),
                        deadline))
                .toList();
    }
}
