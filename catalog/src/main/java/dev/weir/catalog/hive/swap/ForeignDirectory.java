package dev.weir.catalog.hive.swap;

import static java.util.Map.entry;

import dev.weir.model.Location;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks in another writer's directory for signs that replacing its files would corrupt the table. */
record ForeignDirectory(Storage storage, Location root) {
    private static final Logger LOG = LoggerFactory.getLogger(ForeignDirectory.class);

    /** Where Delta, Spark's file sink, Hudi, Iceberg and Paimon list a table's files: directory and name pattern. */
    private static final Map<String, String> LOGS = Map.ofEntries(
            entry("_delta_log", ".*"),
            entry("_spark_metadata", ".*"),
            entry(".hoodie", ".*"),
            entry("metadata", ".*\\.metadata\\.json.*"),
            entry("manifest", "manifest-.*"));

    private static final Pattern SPARK_BUCKET = Pattern.compile("part-.*_[0-9]{5}\\.c[0-9]+\\..*");

    /** The objection that one of those logs is here or in a directory above, if one is. */
    Optional<String> tableLog() throws IOException {
        Optional<String> found = logIn(root);
        for (Location above = root; found.isEmpty() && !above.path().isEmpty(); ) {
            above = above.parent();
            try {
                found = logIn(above);
            } catch (IOException forbidden) {
                LOG.info("Could not look above {}: {}", root, forbidden.toString());
                break;
            }
        }
        return found;
    }

    /** With no metastore to ask, the directory itself must show that it is one plain table. */
    Optional<String> objectionAsTable() throws IOException {
        Map<String, List<Storage.Item>> partitions = storage.partitionsBelow(root, "");
        return tableLog()
                .or(() -> partitions.isEmpty() ? Optional.of("there are no files there") : Optional.empty())
                .or(() -> partitions.keySet().stream()
                        .filter(partition -> !partition.isEmpty()
                                && !Stream.of(partition.split("/")).allMatch(level -> level.contains("=")))
                        .findAny()
                        .map(other -> "its directory " + other + " is not a partition such as dt=2026-01-31"))
                .or(() -> partitions.values().stream()
                        .flatMap(List::stream)
                        .filter(file -> SPARK_BUCKET.matcher(file.name()).matches())
                        .findAny()
                        .map(file -> file.location() + " is a bucket"));
    }

    private Optional<String> logIn(Location directory) throws IOException {
        for (Map.Entry<String, String> log : LOGS.entrySet()) {
            if (storage.list(directory.resolve(log.getKey())).stream()
                    .anyMatch(item -> item.name().matches(log.getValue()))) {
                return Optional.of(directory.resolve(log.getKey()) + " keeps a list of its files");
            }
        }
        return Optional.empty();
    }
}
