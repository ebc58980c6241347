package dev.weir.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.hive.metastore.HiveTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A first run on a table whose other writers spell its partitions in their own way. */
class ExistingPartitionsTest {
    private static final Map<String, String> OF_SPARK =
            Map.of("spark.sql.sources.provider", "parquet", "spark.sql.sources.schema.partCol.0", "Kind");

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "INT, 007, 7",
        "BIGINT, +7, 7",
        "SMALLINT, 7.0, 7",
        "BOOLEAN, TRUE, true",
        "BOOLEAN, 0, false",
        "DATE, 2026-1-5, 2026-01-05",
        "DATE, 2026-01-05 00%3A00%3A00, 2026-01-05"
    })
    void aValueThatWeirWouldSpellOtherwiseIsRefused(String type, String theirs, String ours) throws IOException {
        World world = partitionedBy(type);
        world.metastore.create(HiveTable.of(world.table));
        add(world, "kind=" + theirs);
        assertThatThrownBy(world::startJob)
                .hasMessageContainingAll("such as kind=" + theirs, "as " + ours + ". Rename");

        world.metastore.dropPartition(world.table.name(), "kind=" + theirs);
        add(world, "kind=" + ours);
        add(world, "kind=__HIVE_DEFAULT_PARTITION__");
        world.startJob();
    }

    @Test
    void soIsOneInADirectoryThatNoMetastoreKnows() throws IOException {
        World world = partitionedBy("INT");
        Files.writeString(Files.createDirectories(world.path("kind=007")).resolve("theirs"), "rows");

        assertThatThrownBy(world::startJob).hasMessageContaining("such as kind=007");
    }

    @Test
    void aTableThatHasRunGoesOn() throws IOException {
        World world = partitionedBy("INT");
        world.startJob();
        add(world, "kind=007");
        world.metastore.setProperties(world.table.name(), OF_SPARK);

        world.startJob();
        assertThat(world.state().head()).isEqualTo(2);
    }

    @Test
    void keysWithoutSparksCapitalsAreRefused() {
        World world = partitionedBy("STRING");
        world.metastore.create(HiveTable.of(world.table));
        world.metastore.setProperties(world.table.name(), OF_SPARK);

        assertThatThrownBy(world::startJob).hasMessageContaining("spell its partition keys as Kind. Write them so");
        assertThat(world.metastore.table(world.table.name()).orElseThrow().properties())
                .doesNotContainKey(HiveTable.LEDGER_ID);
    }

    private World partitionedBy(String type) {
        World world = new World(directory, 1, "partition-by: [kind]");
        world.edit("kind STRING", "kind " + type);
        return world;
    }

    private static void add(World world, String partition) {
        world.metastore.addPartitions(
                world.table.name(), Map.of(partition, world.table.location().resolve(partition)));
    }
}
