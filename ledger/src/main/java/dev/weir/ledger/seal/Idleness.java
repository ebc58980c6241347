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
 * Tells an idle Kafka partition from one with a backlog. It is idle at a time T if all that it held at T is committed,
 * and no row of it was committed since T minus {@code idle}. A backlog, an open transaction and a failed fetch all
 * leave the committed offset short of the high watermark, or the watermark unknown.
 */
final class Idleness {
    private record Sample(Instant time, long highWatermark) {}

    private final Duration idle;

    /**
     * The oldest watermark not yet reached. A partition that carries a steady flow of tombstones or rejects is always
     * a little behind the newest one, but reaches each in turn.
     */
    private final Map<KafkaPartition, Sample> awaited = new HashMap<>();

    Idleness(Duration idle) {
        this.idle = idle;
    }

    /** The event time that an idle partition counts as having reached; empty if it is not known to be idle. */
    Optional<Instant> progress(Cursor cursor, KafkaView kafka) {
        KafkaPartition partition = cursor.position().source();
        Long highWatermark = kafka.highWatermarks().get(partition);
        if (highWatermark == null) {
            return Optional.empty();
        }
        Sample latest = new Sample(kafka.time(), highWatermark);
        Optional<Sample> reached = Stream.of(latest, awaited.getOrDefault(partition, latest))
                .filter(sample -> cursor.position().offset() >= sample.highWatermark())
                .findFirst();
        if (reached.isPresent()) {
            awaited.remove(partition);
        }
        if (cursor.position().offset() < highWatermark) {
            awaited.putIfAbsent(partition, latest);
        }
        return reached.map(sample -> sample.time().minus(idle)).filter(time -> !time.isBefore(cursor.quietSince()));
    }
}
