package dev.weir.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.catalog.hive.HiveFormat;
import dev.weir.catalog.hive.SuccessMarker;
import dev.weir.catalog.hive.metastore.Metastore;
import dev.weir.catalog.iceberg.IcebergFormat;
import dev.weir.compaction.Compactor;
import dev.weir.compaction.TableReport;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.TableState;
import dev.weir.ledger.replace.Limits;
import dev.weir.ledger.table.Finding;
import dev.weir.ledger.table.Table;
import dev.weir.ledger.table.TableFormat;
import dev.weir.model.Location;
import dev.weir.model.Time;
import dev.weir.model.pipeline.Access;
import dev.weir.model.pipeline.PipelineFile;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.TableName;
import dev.weir.operations.audit.Acceptance;
import dev.weir.operations.audit.Verifier;
import dev.weir.operations.status.StatusReader;
import dev.weir.storage.Json;
import dev.weir.storage.Storage;
import dev.weir.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** One table on a real disk, with a fake Kafka, metastore and clock. The day is 31 January 2026. */
final class World implements Time {
    static final String HOURLY =
            "partition-by: [{name: dt, from: ts, pattern: yyyy-MM-dd}, {name: hr, from: ts, pattern: HH}]";
    static final String ICEBERG = "table-format: iceberg\nproperties: {commit.retry.min-wait-ms: 1}";

    final FakeKafka kafka = new FakeKafka(this);
    final FakeMetastore metastore = new FakeMetastore();
    final FakeIcebergCatalog iceberg = new FakeIcebergCatalog(this::storage);
    volatile Table table;
    private final Path directory;
    private String text;
    private final List<Long> sent = new ArrayList<>();
    private Instant now = at("10:00");
    private Metastore hive = metastore;
    private Lock query = new ReentrantLock();

    /** @param keys lines of the table's part of a pipeline file */
    World(Path directory, int kafkaPartitions, String... keys) {
        this.directory = directory;
        text =
                """
                name: test
                kafka: {bootstrap-servers: "127.0.0.1:1"}
                metastore: thrift://127.0.0.1:1
                tables:
                  - name: web.events
                    topics: [events]
                    location: events
                    columns: [id BIGINT, kind STRING, ts TIMESTAMP]
                """
                        + String.join("\n", keys).indent(4);
        edit("", "");
        kafka.grow(kafkaPartitions);
    }

    /** Changes the pipeline file, for what is started from now on. */
    void edit(String old, String replacement) {
        text = text.replace(old, replacement);
        TableSpec spec = new PipelineFile("test.yaml", directory, text.getBytes(UTF_8))
                .parse(Map.of(), absent -> Optional.empty())
                .tables()
                .get(0);
        use(spec);
    }

    void use(TableSpec spec) {
        TableFormat format = format(spec, Faults.none());
        table = new Table(
                spec, spec.location(), new Stores(Access.DEFAULT).of(format.directory(spec, spec.location())), format);
    }

    /** Puts the table in a database of a real metastore. */
    void use(Metastore real, String database) {
        hive = real;
        edit("web.events", database + ".events");
    }

    /** A query is promised its files for a grace period, which here takes no time. So the clock waits for the query. */
    void holdTimeFor(Lock running) {
        query = running;
    }

    /** Where the metastore has a table's partitions. */
    Map<String, Location> partitions(TableName name) {
        return hive.locations(name, hive.partitions(name));
    }

    private TableFormat format(TableSpec spec, Faults faults) {
        return isIceberg(spec)
                ? new IcebergFormat(iceberg.connect(faults), indexes())
                : new HiveFormat(Optional.of(faults.around(Metastore.class, hive)));
    }

    Path indexes() {
        return directory.resolve("indexes");
    }

    private static boolean isIceberg(TableSpec spec) {
        return spec.format().kind() == TableSpec.Format.Kind.ICEBERG;
    }

    /** What {@code weir verify --deep} finds on storage. */
    List<String> findings(Faults faults) throws IOException {
        ExecutorService threads = Executors.newSingleThreadExecutor();
        try {
            return Verifier.verify(
                            table(faults), new Verifier.Scope(Instant.MIN, true), Optional.empty(), threads, this)
                    .findings()
                    .stream()
                    .map(Finding::message)
                    .toList();
        } finally {
            threads.shutdown();
        }
    }

    /** What {@code weir accept} does. */
    Acceptance.Result accept(Faults faults) throws IOException {
        ExecutorService threads = Executors.newSingleThreadExecutor();
        try {
            return new Acceptance(table(faults), kafka, threads, this).record(null);
        } finally {
            threads.shutdown();
        }
    }

    /** What {@code weir status} and {@code weir wait} go by. */
    StatusReader standing() throws IOException {
        return new StatusReader(table(Faults.none()), this).ask(kafka);
    }

    /** Deletes a directory of the table, with all that is in it. */
    void delete(String relative) throws IOException {
        FileUtils.deleteDirectory(path(relative).toFile());
    }

    static Instant at(String time) {
        return Instant.parse(time.contains("T") ? time : "2026-01-31T" + time + ":00Z");
    }

    static String hour(int hour) {
        return "dt=2026-01-31/hr=%02d".formatted(hour);
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public void sleep(Duration duration) {
        pass(duration);
    }

    void setClock(String time) {
        now = at(time);
    }

    void pass(Duration time) {
        query.lock();
        try {
            now = now.plus(time);
        } finally {
            query.unlock();
        }
    }

    /** Produces a row for each time. Ids count from 0. */
    void send(int partition, String... times) {
        for (String time : times) {
            sendKind(partition, time, "view");
        }
    }

    void sendKind(int partition, String time, String kind) {
        kafka.send(partition, "{\"id\":%d,\"kind\":\"%s\",\"ts\":\"%s\"}".formatted(sent.size(), kind, at(time)));
        sent.add((long) sent.size());
    }

    List<Long> sentIds() {
        return List.copyOf(sent);
    }

    Job startJob() throws IOException {
        return startJob(Faults.none());
    }

    Job startJob(Faults faults) throws IOException {
        return startJob(table(faults));
    }

    Job startJob(Table destination) throws IOException {
        now = now.plusMillis(1);
        return new Job(this, destination);
    }

    /** The table as one process reaches it. */
    Table table(Faults faults) {
        return new Table(
                table.spec(), table.location(), faults.around(Storage.class, storage()), format(table.spec(), faults));
    }

    /** As {@link #table}, with faults only in the calls to the catalog. */
    Table withCatalogFaults(Faults faults) {
        return new Table(table.spec(), table.location(), storage(), format(table.spec(), faults));
    }

    /** A directory as {@code weir compact} takes it without a pipeline file. */
    Table othersTable(Location location, Optional<Metastore> catalog) {
        TableSpec spec = TableSpec.ofUnknownColumns(table.name(), location);
        return new Table(
                spec.with(TableSpec.Writer.OTHERS, spec.rejects(), spec.compaction()),
                location,
                storage(),
                new HiveFormat(catalog));
    }

    Compactor compactor(Table target) throws IOException {
        return compactor(target, this, () -> {});
    }

    Compactor compactor(Table target, Time time, Faults.Step afterEachJob) throws IOException {
        return new Compactor(target, new LocalJob(target, kafka, time, afterEachJob), Optional.of(kafka), time);
    }

    /** One run from cron. */
    TableReport compact(Faults faults) throws IOException {
        return compactor(table(faults)).run(Limits.NONE);
    }

    /** Enough runs, each after a grace period, to take any plan to its end. */
    void compactFully(Faults faults) throws IOException {
        // Temporary files are swept by their age, and the disk stamps them with the real time.
        for (Storage.Item item : storage().list(table.directory().staging())) {
            if (item.name().endsWith(".tmp")) {
                Path.of(item.location().path()).toFile().setLastModified(now.toEpochMilli());
            }
        }
        for (int run = 0; run < 3; run++) {
            pass(table.spec().compaction().grace());
            compact(faults);
        }
    }

    /** What is under {@code _weir} beside the ledger, the survey, and the last step of each partition's plans. */
    List<String> leftovers() throws IOException {
        try (Stream<Path> files = Files.walk(path("_weir"))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> path("_weir").relativize(file).toString())
                    .filter(name -> !name.matches("ledger/.*|compactions/(survey.json|plans/.*)"))
                    .toList();
        }
    }

    List<Storage.Item> files(String partition) throws IOException {
        return storage().list(table.location().resolve(partition)).stream()
                .filter(item -> !item.isHidden())
                .toList();
    }

    Storage storage() {
        return table.storage();
    }

    TableState state() throws IOException {
        return Ledger.load(storage(), table.directory()).state();
    }

    boolean hasEntry(long number) {
        return Files.exists(Path.of(table.directory().ledger().path(), "000000000/%012d.json".formatted(number)));
    }

    Path path(String relative) {
        return Path.of(table.location().resolve(relative).path());
    }

    Optional<SuccessMarker> success(String directory) throws IOException {
        return Json.read(storage(), table.location().resolve(directory).resolve("_SUCCESS"), SuccessMarker.class);
    }

    /** The directories that have a {@code _SUCCESS}. */
    List<String> marked() throws IOException {
        try (Stream<Path> files = Files.walk(path(""))) {
            return files.filter(file -> file.endsWith("_SUCCESS"))
                    .map(file -> path("").relativize(file.getParent()).toString())
                    .sorted()
                    .toList();
        }
    }

    /** The ids that a query through the catalog finds now, in order. */
    List<Long> query() throws IOException {
        return isIceberg(table.spec())
                ? new IcebergQuery(iceberg.load(table.name()))
                        .read("id").stream().map(Long::valueOf).sorted().toList()
                : new Query(this).list().read();
    }

    List<String> staged() throws IOException {
        return storage().list(table.directory().staging()).stream()
                .map(Storage.Item::name)
                .toList();
    }
}
