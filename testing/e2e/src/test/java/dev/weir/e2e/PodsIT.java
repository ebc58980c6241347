package dev.weir.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.testbed.Checkout;
import dev.weir.testbed.Child;
import dev.weir.testbed.Http;
import dev.weir.testbed.Minio;
import dev.weir.testbed.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.ImageFromDockerfile;

/**
 * Runs the commands, environment and files of the rendered manifests. Only what Kubernetes would supply is filled in:
 * the Secret, the pod's address and the Service's name, and every server is put on loopback.
 */
class PodsIT {
    private static final Path IMAGE = Checkout.root().resolve("docker/target/dist");
    private static final String TOKEN = "a-token-from-a-secret";

    private interface Node {
        /** Starts a container's command, and returns what it has printed whenever it is asked. */
        Supplier<String> start(List<String> command, Map<String, String> environment) throws IOException;
    }

    @AutoClose
    private final Scenario scenario = new Scenario();

    private final Path configuration = Files.createDirectories(scenario.directory.resolve("etc"));
    private final List<GenericContainer<?>> containers = new ArrayList<>();

    PodsIT() throws IOException {}

    @AfterEach
    void stopContainers() {
        containers.forEach(GenericContainer::stop);
    }

    @Test
    void asLocalProcessesFromTheImagesDirectory() throws IOException {
        assertThat(IMAGE.resolve("opt/weir/sandbox")).doesNotExist();
        UnaryOperator<String> here =
                text -> text.replace("/opt/weir", IMAGE + "/opt/weir").replace("/etc/weir", configuration.toString());
        runThePipeline((command, environment) -> {
            environment.replaceAll((name, value) -> here.apply(value));
            Child child = scenario.launch(command.stream().map(here).toList(), environment);
            return () -> child.out() + child.err();
        });
    }

    @Test
    void inContainersOfTheImage() throws IOException {
        assumeTrue(
                Files.exists(Path.of("/var/run/docker.sock"))
                        && DockerClientFactory.instance().isDockerAvailable(),
                "there is no Docker engine");
        ImageFromDockerfile image =
                new ImageFromDockerfile().withDockerfile(Checkout.root().resolve("docker/Dockerfile"));
        runThePipeline((command, environment) -> {
            GenericContainer<?> container = new GenericContainer<>(image)
                    .withNetworkMode("host")
                    .withEnv(environment)
                    .withCommand(command.toArray(String[]::new))
                    .withFileSystemBind(configuration.toString(), "/etc/weir", BindMode.READ_ONLY)
                    .withTmpFs(Map.of("/tmp", "rw,exec,mode=1777"))
                    .withCreateContainerCmdModifier(create ->
                            create.withEntrypoint("env").getHostConfig().withReadonlyRootfs(true));
            containers.add(container);
            container.start();
            return container::getLogs;
        });
    }

    private void runThePipeline(Node node) throws IOException {
        scenario.createTopic("events", 2);
        scenario.pipeline(
                """
                tables:
                  - name: $.events
                    topics: [$_events]
                    location: events
                    columns: [ts TIMESTAMP, id BIGINT, "amount DECIMAL(9,2)"]
                    partition-by: [{name: zday, from: ts, pattern: yyyy-MM-dd}, {name: hour, from: ts, pattern: HH}]
                    commit: {interval: 1s}
                    compaction: {min-age: 0s, grace: 0s}
                """);
        scenario.useS3("s3a");
        scenario.send("events", 0, Scenario.row(0, "10:00"), Scenario.row(1, "12:00"));
        scenario.send("events", 1, Scenario.row(2, "10:00"), Scenario.row(3, "12:00"));
        String ports = Stream.of("rest", "rpc", "blob", "taskManagerRpc", "taskManagerData", "console")
                .map(port -> ",ports." + port + "=" + Ports.free())
                .collect(joining());
        Chart chart = Chart.render(
                scenario,
                Files.writeString(
                        scenario.directory.resolve("values.yaml"),
                        "pipeline:\n" + Files.readString(scenario.file).indent(2)),
                "console.tokenSecret.name=console,verify.enabled=true,javaOptions=-XX:TieredStopAtLevel=1" + ports);
        for (Map.Entry<String, JsonNode> file :
                chart.find("ConfigMap", "shop-weir").get("data").properties()) {
            Files.writeString(
                    configuration.resolve(file.getKey()),
                    onLoopback(file.getValue().asText()));
        }
        List<JsonNode> servers = Stream.of("jobmanager", "taskmanager", "console")
                .map(component -> chart.container("Deployment", component))
                .toList();
        List<Supplier<String>> logs = new ArrayList<>();
        for (JsonNode server : servers) {
            logs.add(start(node, server));
        }
        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> assertThat(scenario.reportedOffsets())
                .as(() -> logs.stream().map(Supplier::get).collect(joining()))
                .isEqualTo(4));
        for (JsonNode server : servers) {
            Stream.of("startupProbe", "livenessProbe", "readinessProbe")
                    .forEach(probe -> await().atMost(Duration.ofMinutes(1))
                            .ignoreExceptions()
                            .until(() -> answers(server.get(probe))));
        }
        awaitOutput(start(node, chart.container("CronJob", "compact")), "1 partition compacted");
        awaitOutput(start(node, chart.container("CronJob", "verify")), "verified 4 records");
        awaitOutput(start(node, chart.container("Pod", "doctor")), "4 of the last 4 records would be rows");

        assertThat(scenario.sql("SELECT * FROM $.events WHERE id = 0").get(0).fieldNames())
                .toIterable()
                .containsExactly("ts", "id", "amount", "zday", "hour");
        assertThat(scenario.ids("events")).isEqualTo(Scenario.ids(0, 4));
        String console = "127.0.0.1:" + servers.get(2).at("/ports/0/containerPort");
        await().atMost(Duration.ofMinutes(1)).until(() -> Http.send(
                        Http.request(console, "/actuator/prometheus").header("Authorization", "Bearer " + TOKEN))
                .body()
                .matches("(?s).*weir_rows_total\\{[^}]*} 4\\.0.*"));
    }

    private static Supplier<String> start(Node node, JsonNode container) throws IOException {
        Map<String, String> environment = new HashMap<>(Minio.CREDENTIALS);
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        container
                .get("env")
                .forEach(variable -> environment.put(
                        variable.get("name").asText(),
                        variable.has("value")
                                ? variable.get("value").asText()
                                : variable.at("/valueFrom").has("secretKeyRef") ? TOKEN : "127.0.0.1"));
        return node.start(
                container
                        .get("command")
                        .valueStream()
                        .map(JsonNode::asText)
                        .map(PodsIT::onLoopback)
                        .toList(),
                environment);
    }

    private static String onLoopback(String text) {
        return text.replace("0.0.0.0", "127.0.0.1").replace("shop-weir-jobmanager", "127.0.0.1");
    }

    private static boolean answers(JsonNode probe) throws IOException {
        if (probe.has("httpGet")) {
            return Http.answers(
                    "127.0.0.1:" + probe.at("/httpGet/port"),
                    probe.at("/httpGet/path").asText());
        }
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), probe.at("/tcpSocket/port").asInt())) {
            return socket.isConnected();
        }
    }

    private static void awaitOutput(Supplier<String> output, String text) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(output.get()).contains(text));
    }
}
