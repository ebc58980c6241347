package dev.weir.ingest.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.catalog.WeirException;
import dev.weir.catalog.pipeline.Input;
import dev.weir.formats.Rejection;
import dev.weir.formats.avro.AvroDecoder;
import dev.weir.formats.avro.SchemaRegistry;
import dev.weir.formats.bytes.Utf8;
import dev.weir.formats.csv.CsvFields;
import dev.weir.formats.debezium.Change;
import dev.weir.formats.debezium.ConnectValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/**
 * Finds the format and the columns of some records' values.
 *
 * @param fieldNames of CSV, where the user gives them
 */
record Inference(List<byte[]> values, List<String> fieldNames, Optional<Input.Registry> registry) {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    Inferred infer() {
        if (isMost(value -> AvroDecoder.schemaId(value, 0, value.length).isPresent())) {
            return avro();
        }
        if (isMost(value -> change(value).isPresent())) {
            return objects("debezium-json", values.stream().flatMap(value -> change(value).stream()));
        }
        if (isMost(value -> object(value).isPresent())) {
            return objects("json", values.stream().flatMap(value -> object(value).stream()));
        }
        if (isMost(value -> !Utf8.isValid(value, 0, value.length)
                || new String(value, UTF_8).matches("(?s)\\s*[\\[{].*|.*[\\x00\\x02-\\x08].*"))) {
            throw WeirException.data(
                    "The records are not JSON objects, CSV or Avro with a registry's frame, in UTF-8. For bare Avro, write `input: {format: avro, schema: FILE}` by hand.");
        }
        return csv();
    }

    private boolean isMost(Predicate<byte[]> test) {
        return values.stream().filter(test).count() * 2 > values.size();
    }

    private static Inferred objects(String format, Stream<JsonNode> rows) {
        Guess guess = new Guess("", 0);
        rows.forEach(guess::add);
        return new Inferred(Map.of("format", format), Inferred.candidates(guess, false));
    }

    private static Optional<JsonNode> object(byte[] value) {
        try {
            return Optional.of(JSON.readTree(value)).filter(JsonNode::isObject);
        } catch (IOException other) {
            return Optional.empty();
        }
    }

    private static Optional<JsonNode> change(byte[] value) {
        try {
            Change change = Change.parse(value, 0, value.length)
                    .filter(found -> found.sourceMillis() != null)
                    .orElse(null);
            return change == null
                    ? Optional.empty()
                    : Optional.of(ConnectValues.described(change.row(), change.schema()));
        } catch (Rejection other) {
            return Optional.empty();
        }
    }

    /** By the newest schema in the sample. */
    private Inferred avro() {
        int id = values.stream()
                .mapToInt(value -> AvroDecoder.schemaId(value, 0, value.length).orElse(0))
                .max()
                .orElseThrow();
        try {
            Schema schema = new SchemaRegistry(registry.orElseThrow(() -> WeirException.usage(
                            "The records name their schemas in a registry. Give its address with --registry.")))
                    .schema(id);
            return new Inferred(
                    Map.of("format", "avro-confluent"),
                    schema.getType() != Schema.Type.RECORD
                            ? List.of()
                            : schema.getFields().stream()
                                    .map(field ->
                                            new Inferred.Candidate(field.name(), AvroTypes.of(field.schema()), true))
                                    .toList());
        } catch (Rejection unknown) {
            throw WeirException.data("No columns can be found, as " + unknown.reason() + ".");
        }
    }

    private Inferred csv() {
        char separator = Stream.of(',', ';', '\t', '|', '\u0001')
                .max(comparing(candidate -> {
                    List<List<JsonNode>> lines = lines(candidate);
                    return lines.isEmpty() || lines.get(0).size() == 1 ? 0 : lines.size();
                }))
                .orElseThrow();
        List<List<JsonNode>> lines = new ArrayList<>(lines(separator));
        if (lines.isEmpty()) {
            throw WeirException.data("The records are neither JSON objects nor lines of CSV.");
        }
        List<JsonNode> first = lines.get(0);
        boolean hasHeader = first.stream().allMatch(JsonNode::isTextual)
                && first.stream().distinct().count() == first.size()
                && lines.stream()
                        .anyMatch(line -> line.stream().anyMatch(field -> field.isNumber() || field.isBoolean()));
        if (!fieldNames.isEmpty() && fieldNames.size() != first.size()) {
            throw WeirException.usage(
                    "--fields has " + fieldNames.size() + " names, but the records have " + first.size() + " fields.");
        }
        List<String> names = !fieldNames.isEmpty()
                ? fieldNames
                : IntStream.range(0, first.size())
                        .mapToObj(i -> hasHeader ? first.get(i).asText().strip() : "c" + (i + 1))
                        .toList();
        lines.removeIf(line -> hasHeader && line.equals(first));
        Guess guess = new Guess("", 0);
        for (List<JsonNode> line : lines) {
            ObjectNode row = JSON.createObjectNode();
            IntStream.range(0, names.size()).forEach(i -> row.set(names.get(i), line.get(i)));
            guess.add(row);
        }
        Map<String, String> input = new LinkedHashMap<>(Map.of("format", "csv"));
        if (separator != ',') {
            input.put("separator", Draft.quoted(String.valueOf(separator)));
        }
        return new Inferred(input, Inferred.candidates(guess, fieldNames.isEmpty() && !hasHeader));
    }

    /** The lines that have the commonest number of fields. */
    private List<List<JsonNode>> lines(char separator) {
        CsvFields splitter = new CsvFields(separator, '"');
        return values.stream()
                .flatMap(value -> {
                    try {
                        return Stream.of(splitter.split(value, 0, value.length).stream()
                                .map(Guess::typed)
                                .toList());
                    } catch (Rejection other) {
                        return Stream.empty();
                    }
                })
                .filter(line -> !line.isEmpty())
                .collect(groupingBy(List::size))
                .values()
                .stream()
                .max(comparing(List::size))
                .orElse(List.of());
    }
}
