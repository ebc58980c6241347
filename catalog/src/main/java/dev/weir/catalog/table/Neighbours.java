package dev.weir.catalog.table;

import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a new table's directories apart from other pipelines' tables: a reader of the outer would see the inner's files. */
public record Neighbours(OpenTable table) {
    private static final Logger LOG = LoggerFactory.getLogger(Neighbours.class);

    /** Refuses a table that lies inside another table or its rejects, or has another inside it. */
    public void check() throws IOException {
        for (Location own : places()) {
            try {
                for (Location above = own; !above.path().isEmpty(); above = above.parent()) {
                    refuseTableAt(above, own);
                    if (above.name().endsWith(ManagedTable.REJECTS_SUFFIX)) {
                        refuseTableAt(
                                above.parent()
                                        .resolve(StringUtils.removeEnd(above.name(), ManagedTable.REJECTS_SUFFIX)),
                                own);
                    }
                }
            } catch (IOException forbidden) {
                LOG.info("Could not look above {}: {}", own, forbidden.toString());
            }
        }
        refuseTablesWithin();
    }

    void refuseTablesWithin() throws IOException {
        for (Location own : places()) {
            refuseTablesBelow(own, own);
        }
    }

    private void refuseTablesBelow(Location directory, Location own) throws IOException {
        for (Storage.Item item : table.storage().list(directory)) {
            if (item.location().equals(new TableDirectory(directory).weir())) {
                refuseTableAt(directory, own);
            } else if (item.isDirectory() && !item.isHidden()) {
                refuseTablesBelow(item.location(), own);
            }
        }
    }

    private void refuseTableAt(Location root, Location own) throws IOException {
        if (!root.equals(table.table().location())
                && !table.storage().list(new TableDirectory(root).ledger()).isEmpty()) {
            throw WeirException.usage(
                    "Table " + table.spec().name() + " cannot use " + own + ", which overlaps with the table at " + root
                            + " or its rejects. Give each a `location` of its own.");
        }
    }

    private List<Location> places() {
        return List.of(table.table().location(), table.table().rejectsLocation());
    }
}
