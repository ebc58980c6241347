package dev.weir.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.catalog.hive.metastore.HiveTable;
import dev.weir.model.Location;
import dev.weir.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;

/** Unpacks a table that release 0.1.0 wrote, and fills a world's metastore and Kafka as they then were. */
final class ReleasedTables {
    private static final Path ARCHIVE = Path.of("../releases/0.1.0/tables.tar.gz");
    private static final String WRITTEN_UNDER = "/tmp/lake";
    private static final ObjectMapper JSON = new ObjectMapper();

    private ReleasedTables() {}

    /** Two Kafka partitions, and every kind of entry on both sides of a summary. The last commit is still staged. */
    static World withEveryEntry(Path directory) throws IOException {
        World world =
                new World(unpack("ledger", directory), 2, World.HOURLY, "oldest: 2026-01-31 05:00", "seal: {idle: 0s}");
        fillServers(world, directory.resolve("ledger/servers.json"));
        world.kafka.deleteBefore(1, 97);
        world.setClock("12:17");
        return world;
    }

    /** Hours 0 to 7 have three rows and a plan each, in the order of the phases. */
    static World withEveryPhase(Path directory) throws IOException {
        World world =
                new World(unpack("plans", directory), 1, World.HOURLY, "seal: {idle: 0s}", "rejects: {retention: 1d}");
        fillServers(world, directory.resolve("plans/servers.json"));
        world.setClock("14:01");
        return world;
    }

    static JsonNode json(Path file) throws IOException {
        return JSON.readTree(file.toFile());
    }

    static List<Path> filesUnder(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** A plan knows its inputs by their modification times, which tar restores to the nanosecond. */
    private static Path unpack(String name, Path directory) throws IOException {
        Process tar = new ProcessBuilder("tar", "-xzf", ARCHIVE.toString(), "-C", directory.toString(), name)
                .redirectErrorStream(true)
                .start();
        String output = new String(tar.getInputStream().readAllBytes(), UTF_8);
        assertThat(tar.onExit().join().exitValue()).as(output).isZero();
        for (Path file : filesUnder(directory.resolve(name))) {
            if (file.toString().endsWith(".json")) {
                FileTime modified = Files.getLastModifiedTime(file);
                Files.writeString(file, Files.readString(file).replace(WRITTEN_UNDER, directory.toString()));
                Files.setLastModifiedTime(file, modified);
            }
        }
        return directory.resolve(name);
    }

    private static void fillServers(World world, Path file) throws IOException {
        JsonNode servers = json(file);
        for (JsonNode saved : servers.get("tables")) {
            HiveTable table = Json.parse(JSON.writeValueAsBytes(saved), HiveTable.class, file);
            world.metastore.create(table);
            saved.get("partitions").properties().forEach(partition -> world.metastore
                    .partitionsOf(table.name())
                    .put(partition.getKey(), Location.parse(partition.getValue().asText())));
        }
        for (JsonNode record : servers.get("records")) {
            world.setClock(record.get("time").asText());
            world.kafka.send(
                    record.get("partition").asInt(), record.get("value").textValue());
        }
    }
}
