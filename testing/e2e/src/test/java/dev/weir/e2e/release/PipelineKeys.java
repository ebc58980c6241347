package dev.weir.e2e.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the keys of a pipeline file, and their choices, by putting a wrong one in each place and reading the refusal. */
final class PipelineKeys {
    private static final String VALID =
            """
            {"name": "keys", "kafka": {"bootstrap-servers": "127.0.0.1:1"},
             "tables": [{"name": "web.events", "topics": ["events"], "location": "events", "columns": ["id BIGINT"]}]}
            """;
    private static final String WRONG_KEYS = "{\"wrong\": 1, \"worse\": 2}";
    private static final Pattern KEYS = Pattern.compile("the keys here are ([\\w-]+(?:, [\\w-]+)*)");
    private static final Pattern CHOICES = Pattern.compile("\"wrong\" is not one of ([\\w-]+(?:, [\\w-]+)*)");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Class<?> main;
    private final Path file = Path.of("keys.yaml");
    private final List<String> found = new ArrayList<>();

    PipelineKeys(Class<?> main) {
        this.main = main;
    }

    /** Each as {@code .path}, or for each choice as {@code .path = value}. */
    List<String> find() throws IOException, ReflectiveOperationException {
        explore("");
        return found;
    }

    private void explore(String path) throws IOException, ReflectiveOperationException {
        for (String choice : listed(CHOICES, path, "\"wrong\"")) {
            found.add(path + " = " + choice);
        }
        for (String section : List.of(path, path + "[]")) {
            for (String key : listed(KEYS, section, WRONG_KEYS)) {
                found.add(section + "." + key);
                explore(section + "." + key);
            }
        }
    }

    /** What the refusal lists, when the valid file has this value at this path. */
    private List<String> listed(Pattern list, String path, String value)
            throws IOException, ReflectiveOperationException {
        Files.writeString(
                file, with(JSON.readTree(VALID), path, JSON.readTree(value)).toString());
        ByteArrayOutputStream refusal = new ByteArrayOutputStream();
        PrintStream err = System.err;
        System.setErr(new PrintStream(refusal, true, UTF_8));
        try {
            // A file that is accepted lacks this table, so the command ends before it asks any server.
            String[] arguments = {"status", file.toString(), "--table", "no.such_table"};
            main.getMethod("run", String[].class).invoke(null, (Object) arguments);
        } finally {
            System.setErr(err);
        }
        Matcher matcher = list.matcher(refusal.toString(UTF_8));
        return matcher.find() ? List.of(matcher.group(1).split(", ", -1)) : List.of();
    }

    private static JsonNode with(JsonNode node, String path, JsonNode value) {
        if (path.isEmpty()) {
            return value;
        }
        if (path.startsWith("[]")) {
            return JSON.createArrayNode().add(with(node.path(0), path.substring(2), value));
        }
        String key = path.substring(1).split("[.\\[]", 2)[0];
        ObjectNode section = node instanceof ObjectNode existing ? existing : JSON.createObjectNode();
        return section.set(key, with(node.path(key), path.substring(1 + key.length()), value));
    }
}
