package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.sandbox.Sandbox;
import dev.weir.model.WeirException;
import dev.weir.model.Words;
import dev.weir.operations.init.Draft;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Sample a topic, and print a pipeline file for it.", sortOptions = false)
final class InitCommand implements Callable<Integer> {
    @Option(
            names = "--bootstrap-servers",
            paramLabel = "ADDRESSES",
            description = "Default: the sandbox's, ${DEFAULT-VALUE}.")
    private String bootstrapServers = "127.0.0.1:" + Sandbox.KAFKA_PORT;

    @Option(names = "--topic", required = true, description = "The topic.")
    private String topic = "";

    @Option(
            names = "--property",
            paramLabel = "KEY=VALUE",
            description =
                    "A property of Kafka's client. Write a secret as '$${NAME}', from the environment. May be repeated.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--registry", paramLabel = "URL", description = "The schema registry, for Avro.")
    private @Nullable String registry;

    @Option(names = "--metastore", paramLabel = "URI", description = "Without one, the table is only a directory.")
    private @Nullable String metastore;

    @Option(names = "--table", paramLabel = "DB.TABLE", description = "Default: the topic's name.")
    private @Nullable String table;

    @Option(names = "--location", description = "Default: where the metastore puts it, or beside the pipeline file.")
    private @Nullable String location;

    @Option(
            names = "--partition-by",
            paramLabel = "KEY",
            split = ",",
            description = "Columns, and dt and hr for the day and hour of the event time. Default: dt,hr.")
    private List<String> partitionBy = List.of("dt", "hr");

    @Option(
            names = "--fields",
            paramLabel = "NAME",
            split = ",",
            description = "For CSV, the names of its fields. Default: a header line's, or c1, c2 and so on.")
    private List<String> fields = List.of();

    @Override
    public Integer call() {
        String name = Draft.nameFor(topic);
        Draft.Result result = new Draft(
                        job(name),
                        topic,
                        requireNonNullElse(table, name),
                        location == null && metastore == null ? name : location,
                        partitionBy,
                        fields)
                .write();
        System.out.print(result.text());
        System.err.println(
                "This would store the sampled " + Words.fates(result.trial().counts()) + ".");
        result.trial()
                .reasons()
                .forEach((reason, count) ->
                        System.err.println("  " + Words.number(count) + " such as: " + Words.printable(reason)));
        return 0;
    }

    private String job(String name) {
        StringBuilder text = new StringBuilder("name: " + Draft.quoted(StringUtils.left(name, 63))
                + "\nkafka:\n  bootstrap-servers: " + Draft.quoted(bootstrapServers) + "\n");
        text.append(properties.isEmpty() ? "" : "  properties:\n");
        properties.forEach((key, value) -> {
            if (key.matches("(?i).*(password|secret|jaas|keystore\\.key).*") && !value.contains("${")) {
                throw WeirException.usage(
                        key + " would put a secret in the file. Put it in the environment, and write '" + key
                                + "=${NAME}' in single quotes.");
            }
            text.append("    " + Draft.quoted(key) + ": " + Draft.quoted(value) + "\n");
        });
        text.append(metastore == null ? "" : "metastore: " + Draft.quoted(metastore) + "\n");
        text.append(registry == null ? "" : "registry:\n  url: " + Draft.quoted(registry) + "\n");
        return text.toString();
    }
}
