package dev.weir.e2e;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.testbed.Http;
import dev.weir.testbed.JsonText;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;

/** What operators ask of a running Flink. */
record FlinkRest(String address) {
    /** The ids of the jobs that have not ended. */
    List<String> jobs() {
        return get("/jobs")
                .get("jobs")
                .valueStream()
                .filter(job -> !job.get("status").asText().matches("FINISHED|CANCELED|FAILED"))
                .map(job -> job.get("id").asText())
                .toList();
    }

    String job() {
        return "/jobs/" + jobs().get(0);
    }

    /** Takes a savepoint, and returns where it is. */
    String savepoint(Object directory) {
        String savepoints = job() + "/savepoints";
        String body = "{\"target-directory\":\"" + directory + "\"}";
        String request = JsonText.parse(
                        Http.send(Http.request(address, savepoints).POST(HttpRequest.BodyPublishers.ofString(body)))
                                .body())
                .get("request-id")
                .asText();
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> get(savepoints + "/" + request)
                                .at("/operation/location")
                                .asText(),
                        location -> !location.isEmpty());
    }

    /** Does what {@code flink stop} does, and does not wait. */
    void stopWithSavepoint(Object directory) {
        Http.send(Http.request(address, job() + "/stop")
                .POST(HttpRequest.BodyPublishers.ofString("{\"targetDirectory\":\"" + directory + "\"}")));
    }

    String restoredFrom() {
        return get(job() + "/checkpoints").at("/latest/restored/external_path").asText();
    }

    /** The TaskManager that runs the first subtask of a vertex: 0 writes, and 1 commits. */
    String taskManagerOf(int vertex) {
        return get(job() + "/vertices/"
                        + get(job()).at("/vertices/" + vertex + "/id").asText())
                .at("/subtasks/0/taskmanager-id")
                .asText();
    }

    void cancel() {
        Http.send(Http.request(address, job()).method("PATCH", HttpRequest.BodyPublishers.noBody()));
    }

    JsonNode get(String path) {
        return JsonText.parse(Http.get(address, path));
    }
}
