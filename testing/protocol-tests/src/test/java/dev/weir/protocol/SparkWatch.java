package dev.weir.protocol;

import dev.weir.catalog.hive.metastore.Metastore;
import dev.weir.catalog.iceberg.connect.IcebergCatalog;
import dev.weir.model.pipeline.Access;
import dev.weir.model.schema.TableName;
import dev.weir.testbed.Checkout;
import dev.weir.testbed.Java;
import dev.weir.testbed.Server;
import dev.weir.testbed.Spark;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Spark, which queries one table again and again on a thread of its own. Only {@code -Dweir.spark=true} starts it. */
final class SparkWatch {
    static final boolean IS_ON = Boolean.getBoolean("weir.spark");
    static final AtomicInteger QUERIES = new AtomicInteger();

    private static final AtomicInteger DATABASES = new AtomicInteger();
    /** Held during a query. It is fair, so that queries in a loop shut nobody out. */
    private static final Lock QUERY = new ReentrantLock(true);

    private static Metastore metastore;
    private static Spark spark;

    private final World world;
    private final Life.Format format;
    private CompletableFuture<Set<List<Long>>> answers;
    private volatile boolean isPolling;
    /** Counts each drop of a partition as it begins and as it ends, so it is odd during one. */
    private final AtomicInteger dropEdges = new AtomicInteger();

    /** Moves a world that has no table yet to the real metastore, and holds its clock while a query runs. */
    SparkWatch(World world, Life.Format format) throws IOException {
        this.world = world;
        this.format = format;
        startServers();
        String database = "web" + DATABASES.incrementAndGet();
        if (format == Life.Format.HIVE) {
            metastore.ensureDatabase(database);
            world.use(notingDrops(), database);
        }
        world.holdTimeFor(QUERY);
    }

    void startPolling() {
        isPolling = true;
        answers = CompletableFuture.supplyAsync(() -> {
            Set<List<Long>> seen = new HashSet<>();
            do {
                poll().ifPresent(seen::add);
            } while (isPolling);
            return seen;
        });
    }

    /** Every answer that Spark gave. A query that failed fails this, unless a partition was dropped during it. */
    Set<List<Long>> stopPolling() {
        isPolling = false;
        return answers.join();
    }

    /** The ids that Spark finds now, in order. */
    List<Long> ids() {
        QUERY.lock();
        try {
            QUERIES.incrementAndGet();
            TableName name = world.table.name();
            if (format == Life.Format.ICEBERG) {
                // All that a catalog tells an engine is which metadata file is current.
                spark.sql("CREATE OR REPLACE TEMPORARY VIEW current USING iceberg OPTIONS (path '%s')"
                        .formatted(world.iceberg.tables.get(IcebergCatalog.identifier(name))));
            }
            return spark.numbers("SELECT id FROM " + (format == Life.Format.ICEBERG ? "current" : name)).stream()
                    .sorted()
                    .toList();
        } finally {
            QUERY.unlock();
        }
    }

    private Metastore notingDrops() {
        return (Metastore) Proxy.newProxyInstance(
                Metastore.class.getClassLoader(), new Class<?>[] {Metastore.class}, (proxy, method, arguments) -> {
                    int edge = method.getName().equals("dropPartition") ? 1 : 0;
                    dropEdges.addAndGet(edge);
                    try {
                        return method.invoke(metastore, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    } finally {
                        dropEdges.addAndGet(edge);
                    }
                });
    }

    /** The metastore lists partitions in several steps. If one is dropped meanwhile, it may list half of it, and the query fails. */
    private Optional<List<Long>> poll() {
        int before = dropEdges.get();
        try {
            return Optional.of(ids());
        } catch (IllegalStateException failure) {
            if (before % 2 == 0 && before == dropEdges.get()) {
                throw failure;
            }
            System.out.println("A query failed during a drop: " + failure.getMessage());
            return Optional.empty();
        }
    }

    private static synchronized void startServers() throws IOException {
        if (spark == null) {
            Path directory = Checkout.root().resolve("testing/protocol-tests/target/run-" + System.currentTimeMillis());
            String address = "thrift://"
                    + Server.metastore(directory.resolve("metastore")).address();
            metastore = Metastore.at(address, Access.DEFAULT);
            spark = new Spark(
                    Java.LIGHT,
                    directory.resolve("spark"),
                    address,
                    ZoneOffset.UTC,
                    Map.of(
                            "spark.sql.catalog.default_iceberg",
                            "org.apache.iceberg.spark.SparkCatalog",
                            "spark.sql.catalog.default_iceberg.type",
                            "hadoop",
                            "spark.sql.catalog.default_iceberg.warehouse",
                            directory.resolve("iceberg").toString(),
                            "spark.sql.catalog.default_iceberg.cache-enabled",
                            "false"));
        }
    }
}
