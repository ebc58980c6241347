package dev.weir.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Hive 3's query engine in a process of its own. It ends with this one. */
public final class Hive implements AutoCloseable {
    private final Process process;
    private final Path log;

    public Hive(Path java8, Path directory, String metastore, ZoneId zone, String... settings) throws IOException {
        log = Files.createDirectories(directory).resolve("hive.log");
        List<String> command = new ArrayList<>(command(java8, "HiveShell", "-Duser.timezone=" + zone));
        command.addAll(List.of(directory.toString(), metastore));
        command.addAll(List.of(settings));
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectError(log.toFile())
                .start();
    }

    /** One that runs its queries on Tez, within its own process, and joins bucket by bucket where it can. */
    public static Hive onTez(Path java8, Path directory, String metastore) throws IOException {
        return new Hive(
                java8,
                directory,
                metastore,
                ZoneOffset.UTC,
                "hive.execution.engine=tez",
                "tez.local.mode=true",
                "tez.local.mode.without.network=true",
                "fs.defaultFS=file:///",
                "tez.ignore.lib.uris=true",
                "tez.runtime.optimize.local.fetch=true",
                "tez.am.tez-ui.webservice.enable=false",
                "tez.runtime.io.sort.mb=16",
                "hive.tez.container.size=256",
                "hive.user.install.directory=" + directory.resolve("user"),
                "hive.jar.directory=" + directory.resolve("jars"),
                "hive.disable.unsafe.external.table.operations=false");
    }

    /** The rows of a statement's result, with tabs between their values. */
    public synchronized List<String> sql(String statement) throws IOException {
        process.outputWriter(UTF_8)
                .append(statement.replace('\n', ' '))
                .append('\n')
                .flush();
        List<String> rows = new ArrayList<>();
        while (true) {
            String line = requireNonNull(process.inputReader(UTF_8).readLine(), "Hive ended; see " + log);
            if (line.equals(".")) {
                return rows;
            }
            if (line.startsWith("!")) {
                throw new IllegalStateException(statement + ": " + line);
            }
            rows.add(line.substring(1));
        }
    }

    /** Its metastore, with Hive's own compactor of transactional tables. */
    public static Server metastoreWithCompactor(Path java8, Path directory) throws IOException {
        int port = Ports.free();
        List<String> command = new ArrayList<>(command(java8, "Metastore3", "-Duser.timezone=UTC"));
        command.addAll(List.of(directory.toString(), String.valueOf(port), "compact"));
        return new Server(
                directory, port, command, Map.of(), child -> child.out().contains("ready"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static List<String> command(Path java8, String main, String option) {
        return List.of(
                java8.toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xverify:none",
                "-Dfile.encoding=UTF-8",
                option,
                "-cp",
                Checkout.testbed("hive3"),
                "dev.weir.testbed.hive3." + main);
    }
}
