package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.testbed.Kafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The topics that ingestion is measured on. Each has the events of {@link Clickstream}, in another shape. */
enum Workload {
    CLICKS(10_000_000),
    /** Keys in random order, with a tenth missing. */
    SHUFFLED(5_000_000),
    /** 200 columns. */
    WIDE(500_000),
    /** Arrays of structs, and structs. */
    NESTED(3_000_000),
    /** Text full of escapes and Chinese. */
    TEXT(3_000_000),
    /** 500 partitions open at once. */
    PARTITIONS(5_000_000),
    CSV(5_000_000),
    AVRO(5_000_000),
    PROTOBUF(5_000_000),
    /** Each user's latest event, of a million users. Only for Iceberg. */
    UPSERTS(6_000_000);

    static final int KAFKA_PARTITIONS = 4;

    private static final int USERS = 1_000_000;

    private static final List<String> EXTRA_TYPES = List.of("BIGINT", "STRING", "DOUBLE", "INT");
    private static final List<String> WORDS = List.of(
            "电脑",
            "手机",
            "家电",
            "订单已发货",
            "北京市朝阳区",
            "\\\"quoted\\\"",
            "C:\\\\data\\\\in",
            "\\u4e0a\\u6d77",
            "a\\nb",
            "\\t",
            "\\ud83d\\ude00",
            "plain");

    /** As Flink derives it from the table. */
    private static final Schema SCHEMA = new Schema.Parser()
            .parse(Clickstream.COLUMNS.stream()
                    .map(column -> column.split(" ", 2))
                    .map(column -> "{\"name\":\"" + column[0] + "\",\"type\":[\"null\"," + avroType(column[1]) + "]}")
                    .collect(joining(",", "{\"type\":\"record\",\"name\":\"Click\",\"fields\":[", "]}")));

    private final long usualRecords;

    Workload(long usualRecords) {
        this.usualRecords = usualRecords;
    }

    long usualRecords() {
        return usualRecords;
    }

    /** How many rows a table has after that many records. */
    long rows(long records) {
        return this == UPSERTS
                ? LongStream.range(0, records).map(Workload::userOf).distinct().count()
                : records;
    }

    /** Each as {@code name TYPE}, in Hive's spelling. */
    List<String> columns() {
        Stream<String> more =
                switch (this) {
                    case WIDE ->
                        IntStream.range(Clickstream.COLUMNS.size(), 200)
                                .mapToObj(i -> "field_" + i + " " + EXTRA_TYPES.get(i % EXTRA_TYPES.size()));
                    case NESTED ->
                        Stream.of(
                                "geo STRUCT<city:STRING,lat:DOUBLE,lon:DOUBLE>",
                                "tags ARRAY<STRING>",
                                "items ARRAY<STRUCT<sku:STRING,quantity:INT,sizes:ARRAY<INT>>>");
                    case TEXT -> Stream.of("title STRING", "body STRING");
                    case PARTITIONS -> Stream.of("shop INT");
                    default -> Stream.empty();
                };
        return Stream.concat(Clickstream.COLUMNS.stream(), more).toList();
    }

    /** Flink's name for it. */
    String format() {
        return this == CSV || this == AVRO || this == PROTOBUF ? name().toLowerCase(Locale.ROOT) : "json";
    }

    /** As a pipeline file has it. */
    String input() {
        return "{format: " + format()
                + (this == AVRO || this == PROTOBUF
                        ? ", schema: '" + (this == AVRO ? SCHEMA : ClickMessages.SCHEMA) + "'}"
                        : "}");
    }

    /** Creates the topic and fills it. Returns the mean size of a record. */
    @SuppressWarnings("FutureReturnValueIgnored") // the benchmark counts the rows that arrive
    long load(Kafka kafka, String topic, int partitions, long records) throws IOException {
        kafka.create(topic, partitions);
        Clickstream clicks = new Clickstream();
        SplittableRandom random = new SplittableRandom(name().hashCode());
        List<String> keys = Clickstream.keys(columns());
        long bytes = 0;
        Map<String, String> settings = new HashMap<>(Clickstream.BATCHING);
        // A new partition may turn the first batch away and take the second, and then never takes the first.
        settings.put("max.in.flight.requests.per.connection", "1");
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(settings)) {
            for (long i = 0; i < records; i++) {
                List<Object> event = new ArrayList<>(clicks.event(i, records));
                // Each user stays in one Kafka partition, as with a producer that partitions by the key.
                long key = this == UPSERTS ? userOf(i) : i;
                if (this == UPSERTS) {
                    event.set(Clickstream.COLUMNS.indexOf("user_id BIGINT"), key);
                }
                byte[] value = this == AVRO
                        ? avro(event)
                        : this == PROTOBUF
                                ? ClickMessages.encode(event)
                                : spell(event, keys, random).getBytes(UTF_8);
                bytes += value.length;
                producer.send(new ProducerRecord<>(topic, (int) (key % partitions), null, value));
            }
        }
        return bytes / records;
    }

    private static long userOf(long record) {
        return new SplittableRandom(record).nextInt(USERS);
    }

    private String spell(List<Object> event, List<String> keys, SplittableRandom random) {
        List<String> values = new ArrayList<>(Clickstream.spell(event));
        if (this == CSV) {
            return values.stream()
                    .map(value -> value.contains(",") ? value : value.replace("\"", ""))
                    .collect(joining(","));
        }
        values.addAll(more(random));
        List<String> members = new ArrayList<>(Clickstream.members(keys, values));
        if (this == SHUFFLED) {
            members.removeIf(member -> !member.startsWith("\"ts\"") && random.nextInt(10) == 0);
            Collections.shuffle(members, new Random(random.nextLong()));
        }
        return "{" + String.join(",", members) + "}";
    }

    private List<String> more(SplittableRandom random) {
        return switch (this) {
            case WIDE ->
                IntStream.range(Clickstream.COLUMNS.size(), 200)
                        .mapToObj(i -> switch (EXTRA_TYPES.get(i % EXTRA_TYPES.size())) {
                            case "BIGINT" -> String.valueOf(random.nextLong(1_000_000_000L));
                            case "STRING" -> "\"value-" + random.nextInt(50 * i) + "\"";
                            case "DOUBLE" -> String.valueOf(random.nextInt(100_000) / 100.0);
                            default -> String.valueOf(random.nextInt(i));
                        })
                        .toList();
            case NESTED ->
                List.of(
                        "{\"city\":\"city-" + random.nextInt(2000) + "\",\"lat\":" + random.nextInt(900_000) / 1e4
                                + ",\"lon\":" + random.nextInt(1_800_000) / 1e4 + "}",
                        array(random.nextInt(6), () -> "\"tag-" + random.nextInt(100) + "\""),
                        array(
                                random.nextInt(1, 5),
                                () -> "{\"sku\":\"sku-" + random.nextInt(20_000) + "\",\"quantity\":"
                                        + random.nextInt(1, 9) + ",\"sizes\":"
                                        + array(random.nextInt(4), () -> String.valueOf(random.nextInt(30, 50)))
                                        + "}"));
            case TEXT ->
                Stream.of(6, 40)
                        .map(words -> random.ints(words, 0, WORDS.size())
                                .mapToObj(WORDS::get)
                                .collect(joining(" ", "\"", "\"")))
                        .toList();
            case PARTITIONS -> List.of(String.valueOf(random.nextInt(500)));
            default -> List.of();
        };
    }

    private static String array(int length, Supplier<String> element) {
        return Stream.generate(element).limit(length).collect(joining(",", "[", "]"));
    }

    private static byte[] avro(List<Object> event) throws IOException {
        GenericRecord record = new GenericData.Record(SCHEMA);
        for (int i = 0; i < event.size(); i++) {
            Object value = event.get(i);
            record.put(
                    i,
                    value instanceof BigDecimal decimal
                            ? ByteBuffer.wrap(decimal.unscaledValue().toByteArray())
                            : value instanceof LocalDateTime time
                                    ? (Object) time.toInstant(ZoneOffset.UTC).toEpochMilli()
                                    : value);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(256);
        new GenericDatumWriter<>(SCHEMA).write(record, EncoderFactory.get().directBinaryEncoder(out, null));
        return out.toByteArray();
    }

    private static String avroType(String type) {
        return switch (type) {
            case "BIGINT" -> "\"long\"";
            case "TIMESTAMP" -> "{\"type\":\"long\",\"logicalType\":\"timestamp-millis\"}";
            case "DECIMAL(10,2)" -> "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":10,\"scale\":2}";
            default -> "\"" + type.toLowerCase(Locale.ROOT) + "\"";
        };
    }
}
