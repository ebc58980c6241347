package dev.weir.ingest.job;

import static java.util.Objects.requireNonNull;

import dev.weir.catalog.Catalog;
import dev.weir.ledger.Run;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.PipelineFile;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * All that a process needs to play its part in a run.
 *
 * @param locations of the tables to write, by name
 * @param untilCaughtUp whether to finish at the offsets seen at the start
 */
public record JobSpec(PipelineFile file, Map<String, Location> locations, Run run, boolean untilCaughtUp)
        implements Serializable {
    public Pipeline pipeline() {
        return file.parse().select(List.copyOf(locations.keySet()));
    }

    public List<Table> tables(Catalog catalog) {
        return pipeline().tables().stream()
                .map(table -> catalog.open(
                        table, requireNonNull(locations.get(table.name().toString()))))
                .toList();
    }

    /** The time between checkpoints, which is the shortest of the tables' commit intervals. */
    public Duration tick() {
        return Collections.min(pipeline().tables().stream()
                .map(table -> table.commit().interval())
                .toList());
    }
}
