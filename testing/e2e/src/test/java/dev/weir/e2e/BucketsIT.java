package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.testbed.Child;
import dev.weir.testbed.Hive;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Bucketed Hive tables, as Hive 3 and Trino read them. */
class BucketsIT {
    private static final int ROWS = 400;
    private static final String COLUMNS =
            "id BIGINT, name STRING, code VARCHAR(9), n INT, small SMALLINT, tiny TINYINT, flag BOOLEAN, d DATE";
    private static final String EVERY_COLUMN = "id, name, code, n, small, tiny, flag, d";
    private static final List<String> NAMES = List.of("", "a", "é", "aé", "电", "电脑x", "plain text", "😀");

    /** By table: its hash in Hive's words, and its count of buckets. */
    private static final Map<String, String> HASHES = Map.of(
            "fresh", "(murmur_hash(id) & 2147483647) % 4",
            "sorted", "(murmur_hash(id) & 2147483647) % 4",
            "old", "(hash(id) & 2147483647) % 4",
            "wide1", "(hash(" + EVERY_COLUMN + ") & 2147483647) % 7",
            "wide2", "(murmur_hash(" + EVERY_COLUMN + ") & 2147483647) % 7");

    @AutoClose
    private final Scenario scenario = new Scenario();

    @AutoClose
    private Hive tez;

    BucketsIT() throws IOException {}

    @Test
    void everyRowIsFoundByAFilterAndAJoinBeforeAndAfterCompaction() throws IOException {
        scenario.hive("CREATE DATABASE " + scenario.name);
        create("old", "(id) INTO 4 BUCKETS STORED AS PARQUET", 1);
        create("sorted", "(id) SORTED BY (name DESC, id) INTO 4 BUCKETS STORED AS ORC", 2);
        create("wide1", "(" + EVERY_COLUMN + ") INTO 7 BUCKETS STORED AS ORC", 1);
        scenario.createTopic("events", 1);
        scenario.pipeline(
                """
                defaults: {topics: [$_events], compaction: {min-age: 0s, grace: 0s}}
                tables:
                  - {name: $.old}
                  - {name: $.sorted}
                  - {name: $.wide1}
                  - {name: $.plain, columns: [%1$s]}
                  - {name: $.fresh, columns: [%1$s], bucket-by: {columns: [id], count: 4}}
                  - {name: $.wide2, columns: [%1$s], bucket-by: {columns: [%2$s], count: 7}}
                """
                        .formatted(COLUMNS, EVERY_COLUMN));
        for (int run = 0; run < 2; run++) {
            scenario.send(
                    "events",
                    0,
                    IntStream.range(run * ROWS / 2, (run + 1) * ROWS / 2)
                            .mapToObj(BucketsIT::record)
                            .toList());
            scenario.ingest();
        }
        // For some seconds after its start, Trino has no node for a catalog. A query of a bucketed table then never
        // ends.
        assertThat(trino("SELECT n FROM hive.$.plain")).hasSize(ROWS);
        assertReadable(2);

        scenario.run("compact", "--wait").succeeded();

        assertReadable(1);
        scenario.hive("SET hive.optimize.bucketmapjoin=true");
        scenario.hive("SET hive.ignore.mapjoin.hint=false");
        String join = "SELECT /*+ MAPJOIN(b) */ a.id FROM $.fresh a JOIN $.sorted b ON a.id = b.id";
        assertThat(scenario.hive("EXPLAIN EXTENDED " + join)).anyMatch(line -> line.contains("BucketMapJoin: true"));
        assertThat(scenario.hive(join)).hasSize(ROWS).doesNotHaveDuplicates();
        assertThat(scenario.run("compact", "--json").succeeded().json().findValuesAsText("state"))
                .as("nothing is left to merge")
                .isEmpty();
        assertThat(scenario.run("verify", "--deep").succeeded().out().lines())
                .filteredOn(line -> line.contains("as 400 rows"))
                .hasSize(HASHES.size() + 1);
    }

    @Test
    void sparksBucketsAndOtherBucketsThanTheTablesAreRefused() throws IOException {
        scenario.hive("CREATE DATABASE " + scenario.name);
        create("events", "(id) INTO 4 BUCKETS STORED AS PARQUET", 2);
        scenario.sql("CREATE TABLE $.sparks (id BIGINT) USING parquet CLUSTERED BY (id) INTO 4 BUCKETS");
        scenario.createTopic("events", 1);

        scenario.pipeline("tables: [{name: $.sparks, topics: [$_events]}]");
        assertThat(scenario.run("ingest").err()).contains("bucketed by Spark's own hash");
        scenario.pipeline("tables: [{name: $.events, topics: [$_events], columns: [" + COLUMNS + "]}]");
        assertThat(scenario.run("ingest").err())
                .contains(
                        "bucket-by: the metastore has {columns: [id], count: 4} with hash version 2, but the pipeline file has none");
    }

    @Test
    @Tag("long")
    void rowsWaitForAPartitionThatKeptOtherBucketsThanItsTable() throws IOException {
        scenario.hive("CREATE DATABASE " + scenario.name);
        scenario.hive(
                "CREATE EXTERNAL TABLE $.events (id BIGINT) PARTITIONED BY (part STRING) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC");
        scenario.hive("ALTER TABLE $.events ADD PARTITION (part = 'old')");
        scenario.hive("ALTER TABLE $.events CLUSTERED BY (id) INTO 4 BUCKETS");
        scenario.createTopic("events", 1);
        scenario.send("events", 0, "{\"id\":1,\"part\":\"old\"}");
        scenario.pipeline("tables: [{name: $.events, topics: [$_events], partition-by: [part]}]");

        Child job = scenario.start("ingest", "--until-caught-up");
        job.awaitThat("the refusal", () -> (job.out() + job.err())
                .contains("part=old of " + scenario.name + ".events is bucketed otherwise"));
        job.close();
        assertThat(scenario.hive("SELECT id FROM $.events")).isEmpty();

        scenario.sql("ALTER TABLE $.events DROP PARTITION (part = 'old')");
        scenario.ingest();
        assertThat(scenario.hive("SELECT id FROM $.events")).containsExactly("1");
    }

    private void assertReadable(int filesPerBucket) throws IOException {
        for (Map.Entry<String, String> table : HASHES.entrySet()) {
            String name = table.getKey();
            List<String[]> rows =
                    scenario.hive("SELECT " + table.getValue() + ", INPUT__FILE__NAME FROM $." + name).stream()
                            .map(row -> row.split("\t"))
                            .toList();
            assertThat(rows)
                    .as(name)
                    .hasSize(ROWS)
                    .allMatch(row -> row[1].contains("/00000" + row[0] + "_0_"), "is in the file of its bucket");
            assertThat(rows.stream().map(row -> row[1]).distinct())
                    .hasSize(filesPerBucket * (name.startsWith("wide") ? 7 : 4));
            // Trino checks each row that it reads against its file's bucket, too.
            assertThat(trino("SELECT count(*) FROM hive.$." + name)).containsExactly(String.valueOf(ROWS));
            assertThat(trino("SELECT n FROM hive.$." + name + " WHERE id = " + id(7)))
                    .containsExactly("7");
            assertThat(scenario.hive("SELECT n FROM $." + name + " WHERE id = " + id(7)))
                    .containsExactly("7");
        }
        for (String table : List.of("fresh", "old")) {
            assertThat(trino(IntStream.range(0, 12)
                            .mapToObj(n -> "SELECT n FROM hive.$." + table + " WHERE id = " + id(n))
                            .collect(joining(" UNION ALL "))))
                    .hasSize(12);
        }
        String join = "SELECT count(*) FROM hive.$.fresh a JOIN hive.$.sorted b ON a.id = b.id";
        assertThat(trino(join)).containsExactly(String.valueOf(ROWS));
        assertJoinedOnTez();
        assertSorted();
    }

    private void assertJoinedOnTez() throws IOException {
        if (tez == null) {
            tez = Hive.onTez(Stack.program("java8"), scenario.directory.resolve("tez"), Stack.metastore());
        }
        String join = scenario.named("SELECT a.id FROM $.fresh a JOIN $.sorted b ON a.id = b.id");
        List<String> plan = tez.sql("EXPLAIN " + join);
        assertThat(plan).anyMatch(line -> line.contains("BucketMapJoin:true"));
        assertThat(tez.sql(join)).hasSize(ROWS).doesNotHaveDuplicates();
    }

    private void assertSorted() throws IOException {
        Comparator<String[]> byName = comparing(
                row -> row[1].equals("NULL") ? null : row[1].getBytes(UTF_8),
                Comparator.nullsFirst(Arrays::compareUnsigned));
        scenario.hive("SELECT INPUT__FILE__NAME, name, id FROM $.sorted").stream()
                .map(row -> row.split("\t"))
                .collect(groupingBy(row -> row[0]))
                .forEach((file, rows) -> assertThat(rows)
                        .as(file)
                        .isSortedAccordingTo(byName.reversed().thenComparingLong(row -> Long.parseLong(row[2]))));
    }

    private void create(String table, String clusteredBy, int version) throws IOException {
        scenario.hive("CREATE EXTERNAL TABLE $." + table + " (" + COLUMNS + ") CLUSTERED BY " + clusteredBy
                + " TBLPROPERTIES ('bucketing_version' = '" + version + "')");
    }

    private List<String> trino(String query) throws IOException {
        return Stack.trino().column(scenario.named(query));
    }

    private static long id(int number) {
        return number * 0x9E3779B97F4A7C15L;
    }

    private static String record(int number) {
        ObjectNode record =
                JsonNodeFactory.instance.objectNode().put("id", id(number)).put("n", number);
        if (number % 10 != 9) {
            record.put("name", NAMES.get(number % NAMES.size()))
                    .put("code", NAMES.get(number % 5) + number)
                    .put("small", (short) (number * 257))
                    .put("tiny", (byte) number)
                    .put("flag", number % 3 == 0)
                    .put("d", LocalDate.ofEpochDay(number * 50L - 5000).toString());
        }
        return record.toString();
    }
}
