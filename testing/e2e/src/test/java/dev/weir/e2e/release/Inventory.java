package dev.weir.e2e.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Runs as {@code Inventory CHECKOUT DISTRIBUTION FILE} with that distribution on its class path, and writes what it
 * offers to the file: one item a line, which begins with its kind.
 */
public final class Inventory {
    /** The record that each command prints with {@code --json}. */
    private static final Map<String, String> REPORTS = Map.ofEntries(
            Map.entry("weir accept", "Acceptance$Result"),
            Map.entry("weir compact", "CompactCommand$Report"),
            Map.entry("weir doctor", "DoctorCommand$Report"),
            Map.entry("weir ingest", "IngestCommand$Report"),
            Map.entry("weir offsets", "OffsetsCommand$Report"),
            Map.entry("weir rejects list", "RejectsCommand$ListCommand$Listed"),
            Map.entry("weir rejects replay", "RejectsCommand$ReplayCommand$Replayed"),
            Map.entry("weir sandbox", "SandboxCommand$Report"),
            Map.entry("weir status", "StatusCommand$Report"),
            Map.entry("weir verify", "VerifyCommand$Report"),
            Map.entry("weir wait", "PeriodStatus"));

    /** The record of each of the console's answers. */
    private static final Map<String, String> ANSWERS = Map.of(
            "tables", "Api$Tables", "period", "Api$Period", "revisions", "Api$Revisions", "error", "Api$Problem");

    private static final String SPRING_WEB = "org.springframework.web.bind.annotation.";

    private final Set<String> items = new TreeSet<>();
    private final Path checkout;
    private final Path distribution;
    private final Build build;
    private final JsonFields json;

    private Inventory(Path checkout, Path distribution) throws IOException, ReflectiveOperationException {
        this.checkout = checkout;
        this.distribution = distribution;
        this.build = new Build(distribution);
        this.json = new JsonFields(build.named("Json"));
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Files.write(Path.of(arguments[2]), new Inventory(Path.of(arguments[0]), Path.of(arguments[1])).take());
    }

    private Set<String> take() throws IOException, ReflectiveOperationException {
        Class<?> main = Build.load("dev.weir.cli.Weir");
        addCommand(new CommandLine(main).getCommandSpec());
        for (Object kind : build.named("WeirException$Kind").getEnumConstants()) {
            items.add("exit-status " + call(kind, "exitStatus") + " " + kind);
        }
        new PipelineKeys(main).find().forEach(key -> items.add("pipeline " + key));
        for (Map.Entry<String, String> answer : ANSWERS.entrySet()) {
            addFields("api " + answer.getKey(), build.named(answer.getValue()));
        }
        addRoutes();
        addConnectorOptions();
        JsonNode schema = new ObjectMapper()
                .readTree(checkout.resolve("helm/weir/values.schema.json").toFile());
        addChartValues("", schema, schema);
        addNamedClasses();
        return items;
    }

    private void addCommand(CommandSpec command) throws IOException, ReflectiveOperationException {
        String name = command.qualifiedName();
        items.add("command " + name);
        for (OptionSpec option : command.options()) {
            for (String flag : option.names()) {
                items.add("flag " + name + " " + flag + (option.arity().max() == 0 ? "" : " VALUE"));
            }
            if (option.required()) {
                items.add("required " + name + " " + option.longestName());
            }
        }
        command.positionalParameters().forEach(argument -> {
            items.add("argument " + name + " " + argument.index());
            if (argument.required()) {
                items.add("required " + name + " " + argument.index());
            }
        });
        if (command.findOption("--json") != null && REPORTS.containsKey(name)) {
            Class<?> report = build.named(REPORTS.get(name));
            if (!build.classesUsing(report.getName().replace('.', '/'))
                    .contains(command.userObject().getClass())) {
                throw new IllegalStateException(name + " no longer uses " + report + ". Name its report in REPORTS.");
            }
            addFields("json " + name, report);
        }
        for (CommandLine subcommand : command.subcommands().values()) {
            addCommand(subcommand.getCommandSpec());
        }
    }

    private void addFields(String prefix, Class<?> record) throws IOException, ReflectiveOperationException {
        json.of(record).forEach(field -> items.add(prefix + " " + field));
    }

    private void addRoutes() throws ReflectiveOperationException {
        for (Class<?> controller : build.classesUsing(SPRING_WEB.replace('.', '/') + "RestController")) {
            String root = String.join("", paths(springAnnotation(controller, "RequestMapping")));
            for (Method method : controller.getDeclaredMethods()) {
                Annotation mapping = springAnnotation(method, "GetMapping");
                if (mapping != null) {
                    String route = "route GET " + root + String.join("", paths(mapping));
                    items.add(route);
                    for (Parameter parameter : method.getParameters()) {
                        Annotation query = springAnnotation(parameter, "RequestParam");
                        if (query != null) {
                            items.add(route + "?" + call(query, "name"));
                        }
                    }
                }
            }
        }
    }

    private void addConnectorOptions() throws ReflectiveOperationException {
        Object factory = ServiceLoader.load(Build.load("org.apache.flink.table.factories.Factory")).stream()
                .filter(provider -> provider.type().getName().startsWith("dev.weir."))
                .findFirst()
                .orElseThrow()
                .get();
        for (Object option : (Set<?>) call(factory, "optionalOptions")) {
            items.add("connector " + call(option, "key"));
        }
        Field withOneValue = build.named("SinkOptions").getDeclaredField("FIXED");
        withOneValue.setAccessible(true);
        ((Map<?, ?>) withOneValue.get(null)).keySet().forEach(key -> items.add("connector " + key));
        items.add("connector connector = " + call(factory, "factoryIdentifier"));
    }

    private void addChartValues(String path, JsonNode place, JsonNode schema) {
        JsonNode value =
                place.has("$ref") ? schema.at(place.get("$ref").asText().substring(1)) : place;
        value.path("enum").forEach(choice -> items.add("chart " + path + " = " + choice.asText()));
        value.path("properties").properties().forEach(property -> {
            String inner = (path.isEmpty() ? "" : path + ".") + property.getKey();
            items.add("chart " + inner);
            addChartValues(inner, property.getValue(), schema);
        });
        if (value.has("items")) {
            addChartValues(path + "[]", value.get("items"), schema);
        }
    }

    /** The classes that exist and that a launcher, a manifest, the chart or a doc names. Savepoints name only Flink's. */
    private void addNamedClasses() throws IOException {
        StringBuilder text = new StringBuilder(build.metadata());
        List<Path> places = new ArrayList<>(List.of(distribution.resolve("bin")));
        Stream.of("docker/src/main/bin", "helm", "docs", "README.md")
                .forEach(name -> places.add(checkout.resolve(name)));
        for (Path place : places) {
            try (Stream<Path> files = Files.walk(place)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    text.append(Files.readString(file, ISO_8859_1)).append('\n');
                }
            }
        }
        Pattern.compile("dev\\.weir\\.[a-z.]+[A-Z]\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .filter(this::exists)
                .forEach(name -> items.add("class " + name));
    }

    /** The image's own classes are in no jar of the distribution. */
    private boolean exists(String className) {
        String path = className.replace('.', '/');
        return Inventory.class.getResource("/" + path + ".class") != null
                || Files.exists(checkout.resolve("docker/src/main/java/" + path + ".java"));
    }

    private static List<String> paths(Annotation mapping) throws ReflectiveOperationException {
        return mapping == null ? List.of() : List.of((String[]) call(mapping, "path"));
    }

    /** As Spring reads it, with {@code value} and its alias made equal; null if there is none. */
    private static Annotation springAnnotation(AnnotatedElement element, String name)
            throws ReflectiveOperationException {
        return (Annotation) Build.load("org.springframework.core.annotation.AnnotatedElementUtils")
                .getMethod("findMergedAnnotation", AnnotatedElement.class, Class.class)
                .invoke(null, element, Build.load(SPRING_WEB + name));
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }
}
