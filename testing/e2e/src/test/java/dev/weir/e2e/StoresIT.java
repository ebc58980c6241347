package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.weir.testbed.Checkout;
import dev.weir.testbed.Java;
import dev.weir.testbed.Minio;
import dev.weir.testbed.Ports;
import dev.weir.testbed.Server;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ingestion and compaction on each kind of store, and against each metastore. */
class StoresIT {
    @AutoClose
    private final Scenario scenario = new Scenario();

    StoresIT() throws IOException {
        scenario.hourlyTables(2, "", "events");
        scenario.send("events", 0, Scenario.row(0, "10:00"), Scenario.row(1, "12:00"), "bad");
        scenario.send("events", 1, Scenario.row(2, "10:00"), Scenario.row(3, "12:00"));
    }

    @Test
    void s3() throws IOException {
        scenario.useS3("s3");
        scenario.rewrite(
                "\ntables:",
                "\nflink: {execution.checkpointing.dir: \"s3://lake/" + scenario.name
                        + "/checkpoints\", execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION}\ntables:");
        ingestAndCompact();

        assertThat(scenario.ids("events")).isEqualTo(Scenario.ids(0, 5));
        try (Bucket bucket = new Bucket()) {
            assertThat(bucket.keys(scenario.name + "/events/dt=2026-01-31/hr=10/"))
                    .filteredOn(key -> key.endsWith(".parquet"))
                    .hasSize(2);
            assertThat(bucket.keys(scenario.name + "/events/_weir/"))
                    .noneMatch(key -> key.matches(".*/(staging|detours)/.*[^/]"));
            assertThat(bucket.keys(scenario.name + "/checkpoints/"))
                    .as("written by Flink's plugin")
                    .isNotEmpty();
        }
    }

    @Test
    void s3WithAWebIdentity() throws IOException {
        scenario.useS3("s3a");
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer tokens = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        tokens.createContext("/", exchange -> {
            requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(
                        """
                        <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
                        <AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey><SessionToken></SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration>
                        </Credentials><AssumedRoleUser><Arn>arn:aws:sts::000000000000:assumed-role/weir/test</Arn></AssumedRoleUser>
                        </AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>"""
                                .formatted(Minio.ACCESS_KEY, Minio.SECRET_KEY)
                                .getBytes(UTF_8));
            }
        });
        tokens.start();
        scenario.environment.keySet().removeAll(Minio.CREDENTIALS.keySet());
        scenario.environment.putAll(Map.of(
                "AWS_REGION",
                "us-east-1",
                "AWS_ENDPOINT_URL_STS",
                "http://127.0.0.1:" + tokens.getAddress().getPort(),
                "AWS_ROLE_ARN",
                "arn:aws:iam::000000000000:role/weir",
                "AWS_WEB_IDENTITY_TOKEN_FILE",
                Files.writeString(scenario.directory.resolve("token"), "pod-token")
                        .toString()));
        try {
            assertThat(scenario.run("doctor").succeeded().out()).contains("honours put-if-absent");
        } finally {
            tokens.stop(0);
        }
        assertThat(requests).isNotEmpty().allMatch(request -> request.contains("WebIdentityToken=pod-token"));
    }

    @Test
    void hdfs() throws IOException {
        try (Server hdfs = Server.ofMain(
                scenario.directory.resolve("hdfs"),
                Java.LIGHT,
                Checkout.testbed("hadoop"),
                "dev.weir.testbed.hadoop.Hdfs")) {
            scenario.rewrite("location: ", "location: hdfs://" + hdfs.address() + "/lake/");
            ingestAndCompact();

            assertThat(scenario.ids("events")).isEqualTo(Scenario.ids(0, 5));
            assertThat(scenario.column("SELECT string(value) FROM $.events_rejects"))
                    .containsExactly("bad");
        }
    }

    /** The shared metastore, which all other tests use, is 4.0.0. The first address is down, as after a failover. */
    @ParameterizedTest
    @ValueSource(strings = {"3.1.3", "4.0.1"})
    void metastore(String version) throws IOException {
        Path directory = scenario.directory.resolve("metastore");
        try (Server metastore = version.equals("3.1.3")
                ? Server.ofMain(directory, Java.LIGHT, Checkout.testbed("hive3"), "dev.weir.testbed.hive3.Metastore3")
                : Server.metastore(
                        directory,
                        Java.LIGHT,
                        Checkout.testbed("metastore-4.0.1") + File.pathSeparator + Server.sandbox("metastore"))) {
            scenario.rewrite(
                    Stack.metastore(),
                    "[\"thrift://127.0.0.1:" + Ports.free() + "\", \"thrift://" + metastore.address()
                            + "\"]\nhadoop: {hive.metastore.uri.selection: SEQUENTIAL}");
            ingestAndCompact();

            assertThat(scenario.column("SELECT id FROM parquet.`"
                            + scenario.files("events").root() + "` ORDER BY id"))
                    .containsExactly("0", "1", "2", "3", "4");
        }
    }

    /** A late row comes while readers are on the detour. {@code verify} reads the metastore's locations back. */
    private void ingestAndCompact() throws IOException {
        scenario.ingest();
        assertThat(scenario.run("compact", "--min-age", "0s").succeeded().out()).contains("readers are on the detour");
        scenario.send("events", 0, Scenario.row(4, "10:30"));
        scenario.ingest();
        assertThat(scenario.run("compact", "--grace", "0s").succeeded().out()).contains("1 partition compacted");
        assertThat(scenario.run("verify", "--deep").succeeded().out())
                .contains("verified 6 records as 5 rows, 1 reject and 0 skips", "counted 6 records again");
    }
}
