package dev.weir.sql.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.weir.model.Location;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/**
 * The directory in which an embedded Flink keeps the checkpoints and the last savepoint of one job. It is named after
 * the tables that the job writes, so its state stays its own as the script around it is edited.
 */
record Checkpoints(Path directory) {
    /** Keeps the directory, which is deleted whole, from being a table's. */
    private static final String SUFFIX = ".job";

    private static final int LONGEST_NAME = 80;

    /** @param taken the names of the script's earlier jobs, to which this one's is added */
    static Checkpoints of(String root, List<String> tables, Set<String> taken) {
        String all = tables.stream()
                .map(table -> table.replaceAll("[^\\p{L}\\p{N}.]", "_"))
                .sorted()
                .collect(joining("+"));
        String name = all.length() <= LONGEST_NAME
                ? all
                : StringUtils.left(all, LONGEST_NAME - 10) + "+" + Integer.toHexString(all.hashCode());
        while (!taken.add(name)) {
            name += "+again";
        }
        return new Checkpoints(
                new Path(Location.parse(root).resolve(name + SUFFIX).toString()));
    }

    /** The options of a job that keeps its checkpoints here, and resumes from the last. */
    Map<String, String> options() throws IOException {
        Map<String, String> options = new HashMap<>();
        options.put("execution.checkpointing.dir", directory.toString());
        options.put("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        // Once claimed, it is deleted when the next has completed.
        latest().ifPresent(path -> options.putAll(Map.of(
                StateRecoveryOptions.SAVEPOINT_PATH.key(), path, "execution.state-recovery.claim-mode", "CLAIM")));
        return options;
    }

    /** Where this job has no checkpoint: those of jobs that wrote one of its tables among others, before an edit. */
    List<Checkpoints> forerunners(Set<String> taken) throws IOException {
        List<Checkpoints> found = new ArrayList<>();
        for (FileStatus sibling : latest().isPresent() ? List.<FileStatus>of() : directoriesIn(directory.getParent())) {
            Checkpoints other = new Checkpoints(sibling.getPath());
            if (sibling.getPath().getName().endsWith(SUFFIX)
                    && !taken.contains(other.name())
                    && !other.tables().equals(tables())
                    && !Collections.disjoint(other.tables(), tables())
                    && other.latest().isPresent()) {
                found.add(other);
            }
        }
        return found;
    }

    void delete() throws IOException {
        directory.getFileSystem().delete(directory, true);
    }

    private String name() {
        return StringUtils.removeEnd(directory.getName(), SUFFIX);
    }

    private Set<String> tables() {
        return Stream.of(name().split("\\+")).filter(part -> part.contains(".")).collect(toSet());
    }

    /** Checkpoints and savepoints share one count, which goes on through restarts. */
    private Optional<String> latest() throws IOException {
        NavigableMap<Long, String> byNumber = new TreeMap<>();
        List<FileStatus> candidates = new ArrayList<>(directoriesIn(directory));
        for (FileStatus job : List.copyOf(candidates)) {
            candidates.addAll(directoriesIn(job.getPath()));
        }
        for (FileStatus candidate : candidates) {
            Path metadata = candidate.getPath().suffix("/_metadata");
            if (directory.getFileSystem().exists(metadata)) {
                try (DataInputStream in =
                        new DataInputStream(directory.getFileSystem().open(metadata))) {
                    in.skipNBytes(2 * Integer.BYTES); // a magic number and a version
                    byNumber.put(in.readLong(), candidate.getPath().toString());
                }
            }
        }
        return Optional.ofNullable(byNumber.lastEntry()).map(Map.Entry::getValue);
    }

    private static List<FileStatus> directoriesIn(Path parent) throws IOException {
        return parent.getFileSystem().exists(parent)
                ? Stream.of(parent.getFileSystem().listStatus(parent))
                        .filter(FileStatus::isDir)
                        .toList()
                : List.of();
    }
}
