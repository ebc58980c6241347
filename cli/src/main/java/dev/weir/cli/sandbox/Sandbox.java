package dev.weir.cli.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.WeirException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Kafka broker and a metastore that listen on loopback, and end with this process at the latest. */
public final class Sandbox implements AutoCloseable {
    public static final int KAFKA_PORT = 9092;
    public static final int METASTORE_PORT = 9083;

    private final Path directory;
    private final boolean isTemporary;
    private final int kafkaPort;
    private final int metastorePort;
    private final List<Server> servers = new CopyOnWriteArrayList<>();

    private Sandbox(@Nullable Path directory, int kafkaPort, int metastorePort) throws IOException {
        try (ServerSocket kafka = reserve(kafkaPort, "--kafka-port");
                ServerSocket metastore = reserve(metastorePort, "--metastore-port")) {
            this.kafkaPort = kafka.getLocalPort();
            this.metastorePort = metastore.getLocalPort();
        }
        this.isTemporary = directory == null;
        this.directory = directory == null
                ? Files.createTempDirectory("weir-sandbox-")
                : Files.createDirectories(directory).toAbsolutePath().normalize();
    }

    /**
     * Returns when both servers answer.
     *
     * @param directory null for a temporary one
     */
    public static Sandbox start(@Nullable Path directory, int kafkaPort, int metastorePort) throws IOException {
        Sandbox sandbox = new Sandbox(directory, kafkaPort, metastorePort);
        Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close));
        sandbox.servers.add(
                new Server(Program.METASTORE, sandbox.directory.resolve("metastore"), sandbox.metastorePort));
        sandbox.servers.add(new Server(Program.BROKER, sandbox.directory.resolve("kafka"), sandbox.kafkaPort));
        for (Server server : sandbox.servers) {
            server.awaitReady();
        }
        return sandbox;
    }

    public String kafka() {
        return "127.0.0.1:" + kafkaPort;
    }

    public String metastore() {
        return "thrift://127.0.0.1:" + metastorePort;
    }

    public Path directory() {
        return directory;
    }

    /** Waits for {@code stop}, and throws if a server ends before it. */
    public void runUntil(CompletableFuture<Void> stop) {
        CompletableFuture.anyOf(stop, servers.get(0).onExit(), servers.get(1).onExit())
                .join();
        // Ctrl-C reaches the servers too, and perhaps first.
        if (!stop.thenApply(done -> true)
                .completeOnTimeout(false, 1, TimeUnit.SECONDS)
                .join()) {
            servers.forEach(Server::checkAlive);
        }
    }

    /** Runs a query on DuckDB. The first row of the result is the columns' names. */
    public List<List<String>> query(String sql, String parameter) throws IOException {
        Process duckDb = Program.QUERY
                .command(directory, List.of(sql, parameter))
                .redirectErrorStream(true)
                .start();
        String printed = new String(duckDb.getInputStream().readAllBytes(), UTF_8);
        if (duckDb.onExit().join().exitValue() != 0) {
            throw WeirException.unavailable("DuckDB failed: " + printed, null);
        }
        return printed.lines().map(line -> List.of(line.split("\t", -1))).toList();
    }

    @Override
    public synchronized void close() {
        servers.forEach(Server::stop);
        if (isTemporary && Files.exists(directory)) {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            } catch (IOException | UncheckedIOException failure) {
                System.err.println("weir: could not delete " + directory + ": " + WeirException.rootMessage(failure));
            }
        }
    }

    private static ServerSocket reserve(int port, String option) throws IOException {
        try {
            return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        } catch (BindException | IllegalArgumentException taken) {
            throw WeirException.usage("Cannot listen on port " + port + " (" + taken.getMessage()
                    + "). Stop what is using it, or choose another with " + option + ".");
        }
    }
}
