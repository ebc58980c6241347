package dev.weir.ingest.insert;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the committer keeps in a checkpoint.
 *
 * @param base the id of the batch that {@code pending} follows; null if the table had none
 * @param firstSeen when each partition that is not sealed got its first file
 */
public record CommitterState(
        String ledgerId, @Nullable String base, List<Batch> pending, Map<String, Instant> firstSeen) {}
