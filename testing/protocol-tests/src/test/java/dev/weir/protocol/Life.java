package dev.weir.protocol;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.compaction.Compactor;
import dev.weir.compaction.TableReport;
import dev.weir.compaction.erase.ErasedValues;
import dev.weir.ledger.TableState;
import dev.weir.ledger.replace.Limits;
import dev.weir.model.pipeline.PeriodRange;
import dev.weir.model.schema.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An hourly table in either format, with a job that runs on while the table is rewritten. */
final class Life {
    enum Format {
        HIVE(World.HOURLY),
        ICEBERG(World.ICEBERG + "\npartition-by: [hour(ts)]");

        private final String keys;

        Format(String keys) {
            this.keys = keys;
        }
    }

    final World world;
    final Format format;
    private final Path directory;
    private Job job;
    private final SparkWatch spark;
    private List<List<Long>> answers;

    /** The hours before 13 are sealed by the first commit. */
    Life(Path parent, Format format, String... keys) throws IOException {
        this.directory = Files.createTempDirectory(parent, "life");
        this.format = format;
        this.world = new World(directory, 2, format.keys, "seal: {idle: 0s}", String.join("\n", keys));
        world.setClock("13:10");
        spark = SparkWatch.IS_ON ? new SparkWatch(world, format) : null;
    }

    /** From now until {@link #verify}, a query may find only these lists of ids. */
    void allowAnswers(List<List<Long>> ids) {
        answers = ids;
        if (spark != null) {
            spark.startPolling();
        }
    }

    /** The old ids and the new, each before and after a late row has come. */
    static List<List<Long>> withAndWithout(long late, List<Long> oldIds, List<Long> newIds) {
        return Stream.of(oldIds, newIds)
                .flatMap(ids -> Stream.of(
                        ids,
                        Stream.concat(ids.stream(), Stream.of(late)).sorted().toList()))
                .toList();
    }

    void assertAnswerIsAllowed() throws IOException {
        assertThat(world.query()).isIn(answers);
        if (spark != null) {
            assertThat(spark.ids()).as("Spark's answer").isEqualTo(world.query());
        }
    }

    /** Changes the pipeline file, and starts the job with it. */
    Life edit(String old, String replacement) throws IOException {
        world.edit(old, replacement);
        job = world.startJob();
        return this;
    }

    /** A record with these members after its id and time. */
    static String row(long id, String time, String members) {
        return "{\"id\":%d,\"ts\":\"%s\"%s}".formatted(id, World.at(time), members.isEmpty() ? "" : "," + members);
    }

    /** Sends records to the first Kafka partition, and commits all that there are. */
    void commit(String... records) throws IOException {
        Stream.of(records).forEach(record -> world.kafka.send(0, record));
        do {
            job = job == null || world.state().hasEpochEnded() ? world.startJob() : job;
            job.advance();
        } while (world.state().hasEpochEnded());
    }

    TableReport reload(Faults faults, String from, String to) throws IOException {
        Compactor compactor = world.compactor(world.table(faults));
        compactor.requests().reload(periods(from, to));
        return compactor.advance(Limits.NONE);
    }

    TableReport erase(Faults faults, String column, String... values) throws IOException {
        Compactor compactor = world.compactor(world.table(faults));
        compactor.requests().erase(values(compactor, column, values));
        return compactor.advance(Limits.NONE);
    }

    static ErasedValues values(Compactor compactor, String column, String... values) {
        return compactor
                .requests()
                .values(
                        column,
                        IntStream.range(0, values.length).boxed().collect(toMap(i -> "place " + i, i -> values[i])));
    }

    PeriodRange periods(String from, String to) {
        return PeriodRange.parse(world.table.spec(), "2026-01-31T" + from, "2026-01-31T" + to);
    }

    /** Runs of {@code weir compact}, each after a grace period, until nothing is under way. Returns their reports. */
    List<TableReport> finish(Faults faults) throws IOException {
        List<TableReport> reports = new ArrayList<>();
        do {
            assertThat(reports).as("runs").hasSizeLessThan(12);
            world.pass(world.table.spec().compaction().grace());
            reports.add(world.compact(faults));
        } while (isUnderWay());
        return reports;
    }

    /** As {@link #finish}, where nothing may go wrong. */
    List<TableReport> finish() throws IOException {
        List<TableReport> reports = finish(Faults.none());
        assertThat(reports).noneMatch(TableReport::isTrouble);
        return reports;
    }

    /** What {@code weir verify --deep} checks, and that the totals account for each record and each row. */
    void verify() throws IOException {
        if (spark != null) {
            assertThat(spark.stopPolling()).as("Spark's answers").isSubsetOf(answers);
            assertAnswerIsAllowed();
        }

        assertThat(world.findings(Faults.none())).isEmpty();
        TableState state = world.state();
        assertThat(state.totals().records())
                .isEqualTo(
                        world.kafka.read(0, 0).size() + world.kafka.read(1, 0).size());
        assertThat(state.rows())
                .isEqualTo(world.query().size())
                .isEqualTo(state.totals().rows()
                        - state.rewrites().removals().rows()
                        - state.keys().counts().removed());
    }

    /** A column as a query reads it, as text. */
    List<String> read(String column) throws IOException {
        return read(world.table.name(), column);
    }

    List<Long> rejectedOffsets() throws IOException {
        return read(world.table.name().rejects(), "kafka_offset").stream()
                .map(Long::valueOf)
                .sorted()
                .toList();
    }

    /** The files of rows that a query reads. */
    List<Path> files() throws IOException {
        return format == Format.ICEBERG
                ? new IcebergQuery(world.iceberg.load(world.table.name())).files()
                : List.copyOf(new Query(world).list().files());
    }

    /** Every file of the table, its rejects and its ledger. */
    List<Path> everyFile() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    List<String> read(TableName table, String column) throws IOException {
        return format == Format.ICEBERG
                ? new IcebergQuery(world.iceberg.load(table)).read(column)
                : new Query(world, List.copyOf(world.partitions(table).values()), Set.of())
                        .list()
                        .read(column);
    }

    private boolean isUnderWay() throws IOException {
        return world.state().rewrites().underWay().isPresent()
                || !world.table
                        .view(world.table.loadLedger())
                        .openReplacements()
                        .isEmpty();
    }
}
