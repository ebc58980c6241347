package dev.weir.operations.status;

import dev.weir.catalog.ledger.Ledger;
import dev.weir.catalog.ledger.TableState;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.plan.Plans;
import dev.weir.catalog.table.Marker;
import dev.weir.catalog.table.OpenTable;
import dev.weir.catalog.table.PartitionAudit;
import dev.weir.model.Location;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks that a sealed period is still all that its seal says: its files, its partitions in the metastore, and its markers. */
record SealCheck(OpenTable table, Ledger ledger) {
    /** What the period has lost, if anything. Ask only while the entry that last changed it is finished. */
    Optional<String> damage(LocalDateTime period) throws IOException {
        TableState state = ledger.state();
        Set<String> partitions = state.partitionsOf(period);
        Optional<String> damage = new PartitionAudit(table, ledger)
                .firstWithLostFiles(partitions)
                .map(partition -> "files that Weir committed to "
                        + table.table().location().resolve(partition) + " are gone");
        if (damage.isEmpty() && table.metastore().isPresent()) {
            damage = unregistered(
                    table.metastore().get(),
                    partitions.stream()
                            .filter(partition -> !state.outside().dropped().contains(partition))
                            .toList());
        }
        for (Marker marker : Marker.of(table.spec().partitioning(), state, partitions, List.of(period))) {
            if (damage.isEmpty() && marker.isDue(state) && !marker.isWritten(table)) {
                damage = Optional.of(marker.file(table) + " is gone, or has been changed");
            }
        }
        return damage.map(
                what -> "it was sealed, but " + what + ". Restore that or, if it is meant, run `weir accept`");
    }

    private Optional<String> unregistered(Metastore metastore, List<String> partitions) throws IOException {
        Map<String, Location> locations = metastore.table(table.spec().name()).isPresent()
                ? metastore.locations(table.spec().name(), partitions)
                : Map.of();
        Plans plans = new Plans(table.storage(), table.directory());
        for (String partition : partitions) {
            Location location = locations.get(partition);
            if (location == null || !plans.showsRowsOf(table.table().location().resolve(partition), location)) {
                return Optional.of("the metastore "
                        + (location == null ? "does not have " + partition : "has " + partition + " at " + location));
            }
        }
        return Optional.empty();
    }
}
