package dev.weir.ledger.seal;

import dev.weir.ledger.Cursor;
import dev.weir.model.KafkaPartition;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells silence from backlog. A Kafka partition is idle at a time T if all that it held at T is committed and no row
 * of it was committed in the {@code idle} before T or since. Backlog, an open transaction and a fetch that failed all
 * leave the committed offset short of the high watermark, or the watermark unknown.
 */
final class Idleness {
    private record Sighting(Instant time, long highWatermark) {}

    private final Duration idle;

    /**
     * The oldest watermark not yet reached. A partition that carries a steady flow of tombstones or rejects is always
     * a little behind the newest one, but reaches each in turn.
     */
    private final Map<KafkaPartition, Sighting> awaited = new HashMap<>();

    Idleness(Duration idle) {
        this.idle = idle;
    }

    /** The event time at which an idle partition stands; nothing if it is not known to be idle. */
    Optional<Instant> progress(Cursor cursor, KafkaView kafka) {
        KafkaPartition partition = cursor.position().source();
        Long highWatermark = kafka.highWatermarks().get(partition);
        if (highWatermark == null) {
            return Optional.empty();
        }
        Sighting fresh = new Sighting(kafka.time(), highWatermark);
        Optional<Sighting> reached = Stream.of(fresh, awaited.getOrDefault(partition, fresh))
                .filter(sighting -> cursor.position().offset() >= sighting.highWatermark())
                .findFirst();
        if (reached.isPresent()) {
            awaited.remove(partition);
        }
        if (cursor.position().offset() < highWatermark) {
            awaited.putIfAbsent(partition, fresh);
        }
        return reached.map(sighting -> sighting.time().minus(idle)).filter(time -> !time.isBefore(cursor.quietSince()));
    }
}
