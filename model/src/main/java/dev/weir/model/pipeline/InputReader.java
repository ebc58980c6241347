package dev.weir.model.pipeline;

import dev.weir.model.Units;
import dev.weir.model.WeirException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;

/** Reads a table's {@code input}. */
record InputReader(Section input, ReadContext surroundings) {
    static final List<String> KEYS =
            List.of("format", "separator", "quote", "null-as", "fields", "min-fields", "schema", "decimals");

    enum Format {
        JSON,
        CSV,
        AVRO,
        AVRO_CONFLUENT,
        DEBEZIUM_JSON;

        boolean takes(String key) {
            return switch (key) {
                case "format" -> true;
                case "schema" -> this == AVRO || this == AVRO_CONFLUENT;
                case "decimals" -> this == DEBEZIUM_JSON;
                default -> this == CSV;
            };
        }
    }

    Format format() {
        return input.optional("format").map(value -> value.choice(Format.class)).orElse(Format.JSON);
    }

    Input read(List<Field> fields) {
        Format format = format();
        for (String key : KEYS) {
            if (!format.takes(key) && input.own(key).isPresent()) {
                throw input.required(key).error("this is an option of another `format`");
            }
        }
        return switch (format) {
            case JSON -> new Input.Json();
            case CSV -> csv(fields);
            case AVRO ->
                new Input.Avro(
                        schema(
                                input.optional("schema")
                                        .orElseThrow(
                                                () -> input.place()
                                                        .error(
                                                                "avro needs a `schema`. For records that name theirs in a registry, use avro-confluent"))),
                        null);
            case AVRO_CONFLUENT ->
                new Input.Avro(
                        input.optional("schema").map(this::schema).orElse(null),
                        surroundings.registry().orElseThrow(() -> input.place()
                                .error("avro-confluent needs the pipeline's `registry`")));
            case DEBEZIUM_JSON ->
                new Input.Debezium(input.optional("decimals")
                        .map(value -> value.choice(Input.Decimals.class))
                        .orElse(null));
        };
    }

    private Input csv(List<Field> fields) {
        List<String> wanted = new ArrayList<>();
        for (Field field : fields) {
            if (field.origin() == Origin.Part.REST
                    || (field.origin() instanceof Origin.Keys path
                            && path.keys().size() > 1)) {
                throw input.place()
                        .error("CSV has no nested fields and no $rest, which column " + field.name() + " asks for");
            }
            if (field.origin() instanceof Origin.Keys path
                    && !wanted.contains(path.keys().get(0))) {
                wanted.add(path.keys().get(0));
            }
        }
        List<String> names = input.optional("fields")
                .map(list -> list.items().stream()
                        .map(item -> item.text().strip().toLowerCase(Locale.ROOT))
                        .toList())
                .orElse(wanted);
        for (String name : wanted) {
            if (Collections.frequency(names, name) != 1) {
                throw input.required("fields").error("a column takes the field " + name + ", so list it here once");
            }
        }
        char separator = input.optional("separator").map(InputReader::character).orElse(',');
        Character quote = input.value("quote", "none"::equalsIgnoreCase, false)
                ? null
                : input.optional("quote").map(InputReader::character).orElse('"');
        if (quote != null && quote == separator) {
            throw input.place().error("the separator and the quote must differ");
        }
        return new Input.Csv(
                separator,
                quote,
                input.optional("null-as").map(Setting::text).orElse(null),
                List.copyOf(names),
                Math.min(names.size(), input.value("min-fields", Units::count, names.size())));
    }

    private static char character(Setting setting) {
        String text = setting.text().matches("(?i)tab|\\\\t") ? "\t" : setting.text();
        if (text.length() != 1 || text.matches("[\r\n]")) {
            throw setting.error("write one character in quotes, such as \";\" or \"\\u0001\", or the word tab");
        }
        return text.charAt(0);
    }

    private Schema schema(Setting setting) {
        String text = setting.as(value -> value.startsWith("{") ? value : surroundings.file(value));
        try {
            Schema schema = new Schema.Parser().parse(text);
            if (schema.getType() != Schema.Type.RECORD) {
                throw setting.error("the schema must be that of a record");
            }
            return schema;
        } catch (AvroRuntimeException malformed) {
            throw setting.error("this is not an Avro schema: " + WeirException.rootMessage(malformed));
        }
    }
}
