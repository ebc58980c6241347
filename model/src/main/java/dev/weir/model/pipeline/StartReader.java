package dev.weir.model.pipeline;

import dev.weir.model.KafkaPartition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads a table's {@code start}. */
final class StartReader {
    static final List<String> KEYS = List.of("time", "group", "offsets");

    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .appendOffsetId()
            .optionalEnd()
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private StartReader() {}

    static Start read(Setting setting, Subscription topics, ZoneId zone) {
        if (setting.isScalar()) {
            return setting.choice(Start.Edge.class);
        }
        Section start = Section.of(setting, KEYS);
        if (setting.entries().size() != 1) {
            throw setting.error("give one of time, group and offsets");
        }
        return start.optional("time")
                .<Start>map(time -> new Start.At(time.as(text -> time(text, zone))))
                .or(() -> start.optional("group").map(group -> new Start.Group(group.text())))
                .orElseGet(() -> offsets(start.required("offsets"), topics));
    }

    static Instant time(String text, ZoneId zone) {
        try {
            return Instant.from(TIME.withZone(zone).parse(text.replace(' ', 'T')));
        } catch (DateTimeException malformed) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a time such as 2026-01-31 07:00 or 2026-01-31T07:00:00Z", malformed);
        }
    }

    private static Start offsets(Setting setting, Subscription topics) {
        Map<KafkaPartition, Long> offsets = new TreeMap<>();
        setting.entries().forEach((topic, partitions) -> {
            if (!topics.includes(topic)) {
                throw partitions.error("this is not one of the table's topics. Write {topic: {0: 1200, 1: 950}}");
            }
            partitions.entries().forEach((partition, offset) -> {
                if (!partition.matches("[0-9]{1,9}") || !offset.text().matches("[0-9]{1,18}")) {
                    throw offset.error("expected a Kafka partition and its offset, such as 0: 1200");
                }
                offsets.put(new KafkaPartition(topic, Integer.parseInt(partition)), Long.parseLong(offset.text()));
            });
        });
        return new Start.Offsets(offsets);
    }
}
