package dev.weir.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Queries of every length up to a grace period. One begins at each step, and those that are running list anew. */
final class Readers {
    private final World world;

    /** Where queries were sent, with the rows that had been published when the last of them began. */
    private final Map<Query, List<Long>> resolved = new HashMap<>();

    private final Set<Path> listed = new HashSet<>();

    Readers(World world) {
        this.world = world;
    }

    void step() throws IOException {
        resolved.put(new Query(world), world.sentIds());
        for (Map.Entry<Query, List<Long>> running : resolved.entrySet()) {
            Query query = running.getKey().list();
            assertThat(query.read()).doesNotHaveDuplicates().containsAll(running.getValue());
            listed.addAll(query.files());
        }
        assertThat(listed).allMatch(Files::exists, "a listed file is still there");
    }

    /** Ends every query, as a grace period is about to. */
    void finish() {
        resolved.clear();
        listed.clear();
    }
}
