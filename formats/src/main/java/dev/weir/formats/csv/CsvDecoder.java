package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.weir.formats.Rejection;
import dev.weir.formats.ValueDecoder;
import dev.weir.formats.json.JsonDecoder;
import dev.weir.formats.scalar.ScalarParser;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.ListVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.formats.vector.Vector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Input;
import dev.weir.model.pipeline.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decodes records that are one line of CSV each. */
public final class CsvDecoder implements ValueDecoder {
    private static final String USUAL_SEPARATORS = ",;\t|";

    /** A field of the batch, and the place in a line that fills it. */
    private record Cell(int index, String name, int place, ScalarParser parser) {}

    private final Input.Csv csv;
    private final CsvFields splitter;
    private final List<Cell> cells = new ArrayList<>();

    public CsvDecoder(Input.Csv csv, List<Field> fields, Scalars scalars) {
        this.csv = csv;
        this.splitter = new CsvFields(csv.separator(), csv.quote());
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            if (field.origin() instanceof Origin.Keys path) {
                cells.add(new Cell(
                        index,
                        field.name(),
                        csv.fields().indexOf(path.keys().get(0)),
                        JsonDecoder.textParser(field, scalars)));
            }
        }
    }

    @Override
    public boolean decode(byte[] bytes, int from, int to, StructVector batch) throws Rejection {
        List<@Nullable String> line = splitter.split(bytes, from, to);
        // This is how a spreadsheet saves an empty row. Under `null-as` the same line is a row of empty strings.
        if (line.size() > 1
                && line.get(0) == null
                && csv.nullText() == null
                && line.stream().allMatch(Objects::isNull)) {
            return false;
        }
        // A spreadsheet ends its lines with separators where other rows are longer.
        while (line.size() > csv.fields().size() && line.get(line.size() - 1) == null) {
            line.remove(line.size() - 1);
        }
        if (isHeader(line)) {
            return false;
        }
        if (line.size() < csv.minFields() || line.size() > csv.fields().size()) {
            throw miscounted(line);
        }
        for (Cell cell : cells) {
            Vector vector = batch.field(cell.index);
            String text = cell.place >= line.size()
                    ? null
                    : csv.nullText() == null ? line.get(cell.place) : requireNonNullElse(line.get(cell.place), "");
            if (text == null
                    || text.equals(csv.nullText())
                    || (text.isEmpty() && (vector instanceof ListVector || vector instanceof StructVector))) {
                vector.appendNull();
                continue;
            }
            try {
                byte[] utf8 = text.getBytes(UTF_8);
                cell.parser.parse(utf8, 0, utf8.length, vector);
            } catch (Rejection rejection) {
                throw rejection.in(cell.name);
            }
        }
        batch.fillWithNulls();
        batch.endRow();
        return true;
    }

    /** The fields' names, or the line by which Excel names its separator. */
    private boolean isHeader(List<@Nullable String> line) throws Rejection {
        String first = line.isEmpty() ? "" : nameIn(line.get(0));
        if (line.size() <= 2 && first.equals("sep=") && csv.fields().size() > 2) {
            return true;
        }
        if (!csv.fields().contains(first) || line.size() < csv.minFields()) {
            return false;
        }
        List<String> names = line.stream().map(CsvDecoder::nameIn).toList();
        if (!csv.fields().containsAll(names) || Set.copyOf(names).size() < names.size()) {
            return false;
        }
        if (!csv.fields().subList(0, names.size()).equals(names)) {
            throw Rejection.ofRecord(
                    "a header line has the fields in another order than input.fields: " + String.join(", ", names));
        }
        return true;
    }

    private static String nameIn(@Nullable String field) {
        return field == null ? "" : field.strip().toLowerCase(Locale.ROOT);
    }

    private Rejection miscounted(List<@Nullable String> line) {
        String text = line.stream().filter(Objects::nonNull).collect(joining());
        String cause = line.size() > csv.fields().size()
                ? ". A field that holds the separator needs quotes, with no space before them"
                : USUAL_SEPARATORS
                        .chars()
                        .filter(other -> other != csv.separator()
                                && text.chars().filter(found -> found == other).count() >= csv.minFields() - 1)
                        .mapToObj(other -> ". If its separator is "
                                + (other == '\t' ? "a tab" : Character.toString(other)) + ", set input.separator")
                        .findFirst()
                        .orElse("");
        return Rejection.ofRecord(
                "the record does not have " + csv.fields().size() + " fields: it has " + line.size() + cause);
    }
}
