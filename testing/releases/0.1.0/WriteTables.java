package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static dev.weir.protocol.World.hour;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.catalog.plan.Phase;
import dev.weir.catalog.plan.Plans;
import dev.weir.catalog.storage.Json;
import dev.weir.catalog.storage.Location;
import dev.weir.catalog.storage.Storage;
import dev.weir.compaction.Limits;
import dev.weir.ingest.audit.Acceptance;
import dev.weir.ingest.rejects.RejectFiles;
import dev.weir.ingest.rejects.Replayer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.ForkJoinPool;

/** Wrote what is in tables.tar.gz. It compiles against the protocol tests of the release, and no build includes it. */
final class WriteTables {
    private static final Path LAKE = Path.of("/tmp/lake");

    public static void main(String[] arguments) throws IOException {
        ledger();
        plans();
    }

    /** Each kind of entry comes before the summary and again after it. The last commit is not yet published. */
    private static void ledger() throws IOException {
        World world = new World(LAKE.resolve("ledger"), 2, HOURLY, "oldest: 2026-01-31 05:00", "seal: {idle: 0s}");
        world.setClock("11:10");
        everyKindOfEntry(world, "10:30", "04:30", "08:30");
        Job job = world.startJob();
        while (world.state().head() < 100) {
            world.kafka.send(1, null);
            job.advance();
        }
        world.setClock("12:10");
        everyKindOfEntry(world, "11:30", "03:30", "09:30");
        world.send(0, "02:30", "12:05");
        world.send(1, "11:45");
        Faults.surviving(
                () -> world.startJob(Faults.crashBefore("copy.*hr=1[12]")).advance());
        saveServers(world, "ledger", 2);
    }

    private static void everyKindOfEntry(World world, String time, String tooOld, String dropped) throws IOException {
        Job job = world.startJob();
        world.send(0, time, tooOld, dropped);
        world.send(1, time);
        job.advance();
        world.send(1, time);
        job.advance();

        world.edit("oldest: 2026-01-31 05:00", "oldest: 2026-01-31 01:00");
        new Replayer(new RejectFiles(world.destination(Faults.none()), LocalDate.MIN), world).replay();
        world.edit("oldest: 2026-01-31 01:00", "oldest: 2026-01-31 05:00");

        // One acceptance takes in a pause, a gap in Kafka and a partition that was dropped.
        for (int record = 0; record < 1000; record++) {
            world.kafka.send(0, "{\"other\":1}");
        }
        assertThatThrownBy(job::advance).hasMessageContaining("must pause");
        world.kafka.send(1, null);
        world.kafka.deleteBefore(1, world.kafka.read(1, 0).size());
        String partition = hour(Integer.parseInt(dropped.substring(0, 2)));
        empty(world, world.metastore.partitionsOf(world.table.name()).remove(partition));
        world.pass(Duration.ofMinutes(6));
        new Acceptance(world.destination(Faults.none()), world.kafka, ForkJoinPool.commonPool(), world).record("meant");
        world.startJob().advance();
    }

    /** Hours 0 to 7 have a plan each, in the order of the phases, and a row that came after the plan began. */
    private static void plans() throws IOException {
        World world = new World(LAKE.resolve("plans"), 1, HOURLY, "seal: {idle: 0s}", "rejects: {retention: 1d}");
        world.setClock("2026-01-29T10:00:00Z");
        Job job = world.startJob();
        world.kafka.send(0, "expires");
        job.advance();
        world.setClock("11:10");
        world.kafka.send(0, "stays");
        for (int file = 0; file < 2; file++) {
            rowInEachHour(world, job);
        }
        world.setClock("14:00");

        compact(world, 6, Duration.ZERO, Faults.none());
        compact(world, 7, null, Faults.none());
        empty(world, world.metastore.partitionsOf(world.table.name()).put(hour(7), home(world, 7)));
        compact(world, 7, null, Faults.none());
        compact(world, 2, null, Faults.none());
        // The rest are left by compactors that die. Their leases keep the later ones away.
        compact(world, 5, Duration.ZERO, crashIn(world, 5, Phase.HOME));
        compact(world, 4, Duration.ZERO, crashIn(world, 4, Phase.REPLACED));
        compact(world, 3, Duration.ZERO, Faults.beforeEachCall(() -> {
            if (world.files(hour(3)).size() == 3) {
                throw new Faults.Crash();
            }
        }));
        compact(world, 1, null, Faults.crashBefore("relocate"));
        compact(world, 0, null, Faults.crashBefore("putIfAbsent.*/plans/.*/0+2.json"));
        rowInEachHour(world, job);
        saveServers(world, "plans", 1);
    }

    private static void rowInEachHour(World world, Job job) throws IOException {
        for (int hour = 0; hour < 8; hour++) {
            world.send(0, "0" + hour + ":30");
        }
        job.advance();
    }

    private static void compact(World world, int hour, Duration grace, Faults faults) {
        Faults.surviving(() -> world.compactor(world.target(faults))
                .run(new Limits(List.of(hour(hour)), Long.MAX_VALUE, Instant.MAX, grace)));
    }

    private static Faults crashIn(World world, int hour, Phase phase) {
        Plans plans = new Plans(world.storage(), world.table.directory());
        return Faults.beforeEachCall(() -> {
            if (plans.latest(hour(hour)).filter(plan -> plan.phase() == phase).isPresent()) {
                throw new Faults.Crash();
            }
        });
    }

    private static Location home(World world, int hour) {
        return world.table.location().resolve(hour(hour));
    }

    private static void empty(World world, Location directory) throws IOException {
        world.storage()
                .deleteAll(world.storage().list(directory).stream()
                        .map(Storage.Item::location)
                        .toList());
    }

    /** What the metastore and Kafka hold. */
    private static void saveServers(World world, String name, int kafkaPartitions) throws IOException {
        ObjectMapper json = new ObjectMapper();
        ObjectNode servers = json.createObjectNode();
        for (var table : List.of(world.table.name(), world.table.name().rejects())) {
            ObjectNode saved = (ObjectNode)
                    json.readTree(Json.write(world.metastore.table(table).orElseThrow()));
            world.metastore.partitionsOf(table).forEach((partition, location) -> saved.withObject("/partitions")
                    .put(partition, location.toString()));
            servers.withArray("tables").add(saved);
        }
        for (int partition = 0; partition < kafkaPartitions; partition++) {
            for (var record : world.kafka.read(partition, 0)) {
                servers.withArray("records")
                        .addObject()
                        .put("partition", partition)
                        .put("time", Instant.ofEpochMilli(record.timestamp()).toString())
                        .put(
                                "value",
                                record.value() == null
                                        ? null
                                        : new String(record.value().array(), UTF_8));
            }
        }
        Files.writeString(LAKE.resolve(name + "/servers.json"), servers + "\n");
    }
}
