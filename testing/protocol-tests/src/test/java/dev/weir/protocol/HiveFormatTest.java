package dev.weir.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.catalog.hive.HiveFormat;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.model.schema.TableName;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Nested;

class HiveFormatTest {
    /** A reader takes the columns and the partitions' directories from the metastore. */
    @Nested
    class WithAMetastore extends TableFormatContract {
        @Override
        Table open(World world, Faults faults) {
            return world.table(faults);
        }

        @Override
        List<String> query(World world, TableName table, String column) throws IOException {
            assertThat(world.metastore.table(table).orElseThrow().columns())
                    .anyMatch(known -> known.startsWith(column + " "), "is column " + column);
            List<Location> directories =
                    List.copyOf(world.metastore.partitionsOf(table).values());
            return new Query(world, directories, Set.of()).list().read(column);
        }
    }

    /** A reader takes every directory below the table's that is not hidden. */
    @Nested
    class WithoutAMetastore extends TableFormatContract {
        @Override
        Table open(World world, Faults faults) {
            Table table = world.table(faults);
            return new Table(table.spec(), table.location(), table.storage(), new HiveFormat(Optional.empty()));
        }

        @Override
        List<String> query(World world, TableName table, String column) throws IOException {
            Location root = table.equals(world.table.name()) ? world.table.location() : world.table.rejectsLocation();
            List<Location> directories = world.storage().partitionsBelow(root, "").keySet().stream()
                    .map(root::resolve)
                    .toList();
            return new Query(world, directories, Set.of()).list().read(column);
        }
    }
}
