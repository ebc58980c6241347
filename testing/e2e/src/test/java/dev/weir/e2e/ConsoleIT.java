package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.testbed.Checkout;
import dev.weir.testbed.Child;
import dev.weir.testbed.Http;
import dev.weir.testbed.JsonText;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ConsoleIT {
    private static final String HTML = "<img src=x onerror=document.title=1><script>document.title=2</script>";
    private static final String TOKEN = "a-long-enough-token";
    private static Scenario scenario;
    private static String address;

    @BeforeAll
    static void start() throws IOException {
        scenario = new Scenario();
        scenario.createTopic("events", 1);
        scenario.pipeline(
                """
                tables:
                  - name: $.events
                    topics: [$_events]
                    columns: [id BIGINT, kind STRING, ts TIMESTAMP]
                    partition-by: [{name: dt, from: ts, pattern: yyyy-MM-dd}, {name: hr, from: ts, pattern: HH}, kind]
                """);
        scenario.send(
                "events",
                0,
                Scenario.row(0, "09:00"),
                Scenario.row(1, "10:00"),
                Scenario.row(2, "12:00").replace("}", ",\"kind\":\"<b>bold</b>\",\"<u>\":1}"),
                "{\"id\":\"" + HTML + "\"}");
        scenario.ingest();
        scenario.send("events", 0, Scenario.row(3, "10:30"));
        scenario.ingest();
        address = serve();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> get("/api/v1/tables").get("tables").size() == 1);
    }

    @AfterAll
    static void stop() {
        scenario.close();
    }

    @Test
    void aBrowserShowsTheGridAndShowsRecordsAndPartitionValuesAsText() throws IOException {
        List<Object> options = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + scenario.directory.resolve("browser"),
                "--dump-dom",
                "http://" + address + "/"));
        if (System.getProperty("user.name").equals("root")) {
            options.add("--no-sandbox");
        }
        String page =
                scenario.tool("chromium", options.toArray()).await().succeeded().out();

        assertThat(page)
                .contains(
                        "09:00: sealed, 1 row",
                        "10:00: revised, 2 rows",
                        "12:00: open, 1 row",
                        "counts as idle from",
                        "column id is not a bigint")
                .contains(
                        HTML.replace("<", "&lt;").replace(">", "&gt;"),
                        "kind=&lt;b&gt;bold&lt;/b&gt;",
                        "&lt;u&gt;",
                        "<title>" + scenario.name + ".events")
                .doesNotContain("<img", "<script", "<b>bold", "<u>", "http://", "https://");
    }

    @Test
    void aSchedulerCanAskWhatIsSealedAndWhatWasRevised() {
        String table = "/api/v1/tables/" + scenario.name + ".events";
        JsonNode revisions = get(table + "/revisions?since=2026-01-01T00:00:00Z");

        assertThat(get(table + "/period?name=dt=2026-01-31/hr=10").get("sealed").asBoolean())
                .isTrue();
        assertThat(get(table + "/period?name=dt=2026-01-31/hr=12").toString())
                .contains("\"sealed\":false", "Kafka partition 0 is at");
        assertThat(revisions.findValuesAsText("name")).containsExactly("dt=2026-01-31/hr=10");
        assertThat(get(table + "/revisions?since=" + Instant.now()).get("periods"))
                .isEmpty();
        assertThat(Stream.of(table + "/period?name=soon", "/api/v1/tables/absent/period?name=x")
                        .map(path -> status(Http.request(address, path))))
                .containsExactly(400, 404);
    }

    @Test
    void everyMetricThatTheAlertsAndTheDashboardNameIsInAScrape() throws IOException {
        String scrape = Http.get(address, "/actuator/prometheus");
        String named = Files.readString(Chart.DIRECTORY.resolve("files/alerts.yaml"))
                + Files.readString(Chart.DIRECTORY.resolve("files/dashboard.json"))
                + Files.readString(Checkout.root().resolve("docs/console.md"));

        assertThat(Pattern.compile("weir_[a-z_]+")
                        .matcher(named)
                        .results()
                        .map(MatchResult::group)
                        .distinct())
                .hasSizeGreaterThan(10)
                .allSatisfy(metric -> assertThat(scrape)
                        .containsPattern(
                                "\n" + metric + "\\{pipeline=\"" + scenario.name + "\",table=\"[^\"]+\"} [0-9]"));
        assertThat(scrape).containsPattern("weir_late_rows_total\\S+ 1.0");
    }

    @Test
    void withATokenAllButHealthNeedIt() throws IOException {
        scenario.environment.put("WEIR_CONSOLE_TOKEN", TOKEN);
        String guarded = serve();
        scenario.environment.remove("WEIR_CONSOLE_TOKEN");

        for (String path : List.of("/", "/style.css", "/api/v1/tables", "/actuator/prometheus")) {
            assertThat(status(Http.request(guarded, path))).as(path).isEqualTo(401);
            assertThat(status(Http.request(guarded, path).header("Authorization", "Bearer " + TOKEN + "x")))
                    .as(path)
                    .isEqualTo(401);
            assertThat(status(Http.request(guarded, path).header("Authorization", "Bearer " + TOKEN)))
                    .as(path)
                    .isEqualTo(200);
        }
        assertThat(status(Http.request(guarded, "/")
                        .header(
                                "Authorization",
                                "Basic " + Base64.getEncoder().encodeToString(("anyone:" + TOKEN).getBytes(UTF_8)))))
                .isEqualTo(200);
        assertThat(status(Http.request(guarded, "/actuator/health/../prometheus")))
                .isEqualTo(401);
        assertThat(status(Http.request(guarded, "/actuator/health"))).isEqualTo(200);
    }

    /** The address is one that is set aside for examples, so nothing could listen there even if the guard failed. */
    @Test
    void beyondLoopbackItWillNotStartWithoutAToken() throws IOException {
        Child.Result result = scenario.run("console", "--bind", "192.0.2.1");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("beyond loopback it needs a token");
    }

    private static String serve() throws IOException {
        Child console = scenario.start("console", "--port", 0);
        console.awaitThat("its address", () -> console.out().endsWith("/\n"));
        return console.out().strip().replaceAll(".*//|/$", "");
    }

    private static JsonNode get(String path) {
        return JsonText.parse(Http.get(address, path));
    }

    private static int status(HttpRequest.Builder request) {
        return Http.send(request).statusCode();
    }
}
