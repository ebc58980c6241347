package dev.weir.benchmarks;

import static java.util.stream.Collectors.toMap;

import dev.weir.testbed.Http;
import dev.weir.testbed.Server;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** MinIO's own count of what it was asked, by kind of request. */
final class S3Requests {
    private static final Pattern REQUESTS = Pattern.compile("(?m)^minio_s3_requests_total\\{api=\"(\\w+)\".*} (\\S+)$");

    /** The store's metrics are cached for ten seconds. */
    private static final Duration METRICS_AGE = Duration.ofSeconds(11);

    private S3Requests() {}

    static Map<String, Long> count(Server store) {
        LockSupport.parkNanos(METRICS_AGE.toNanos());
        return REQUESTS.matcher(Http.get(store.address(), "/minio/v2/metrics/cluster"))
                .results()
                .collect(toMap(
                        found -> found.group(1),
                        found -> (long) Double.parseDouble(found.group(2)),
                        Long::sum,
                        TreeMap::new));
    }

    /** The requests between two counts, shared among {@code count} things. */
    static String each(Map<String, Long> before, Map<String, Long> after, long count) {
        Map<String, Long> made = new TreeMap<>(after);
        made.replaceAll((api, total) -> total - before.getOrDefault(api, 0L));
        made.values().removeIf(total -> total == 0);
        return String.format(
                Locale.ROOT,
                "%.1f in all, from %s",
                made.values().stream().mapToLong(Long::longValue).sum() / (double) count,
                made);
    }
}
