package dev.weir.protocol;

import dev.weir.model.Location;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What writers that know nothing of Weir do to a partition's directories and to the metastore. */
enum Stranger {
    /** Hive and Spark write where the metastore points, and Hive uses the same name again and again. */
    INSERT_INTO,
    /** Flink's sink writes at home, and points the metastore there. */
    FLINK_COMMIT,
    /** Spark empties both home and where the metastore points, and writes at the latter. */
    STATIC_OVERWRITE,
    /** Hive, and Spark in dynamic mode, replace only where the metastore points. */
    DYNAMIC_OVERWRITE,
    DROP_PARTITION;

    static final long ID = 1000;

    /** Returns the ids that the table must hold from then on. */
    List<Long> act(World world, String partition, Path theirs) throws IOException {
        Map<String, Location> locations = world.metastore.partitionsOf(world.table.name());
        if (this == DROP_PARTITION) {
            locations.remove(partition);
            return List.of();
        }
        if (this == FLINK_COMMIT) {
            locations.put(partition, world.table.location().resolve(partition));
        }
        Location place = locations.get(partition);
        boolean overwrites = this == STATIC_OVERWRITE || this == DYNAMIC_OVERWRITE;
        if (overwrites) {
            empty(world, place);
            empty(world, this == STATIC_OVERWRITE ? world.table.location().resolve(partition) : place);
        }
        Files.copy(theirs, Files.createDirectories(Path.of(place.path())).resolve("000000_0"));
        return Stream.concat(overwrites ? Stream.empty() : world.sentIds().stream(), Stream.of(ID))
                .toList();
    }

    private static void empty(World world, Location directory) throws IOException {
        world.storage()
                .deleteAll(world.storage().list(directory).stream()
                        .map(Storage.Item::location)
                        .toList());
    }
}
