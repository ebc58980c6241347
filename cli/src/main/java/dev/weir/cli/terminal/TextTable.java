package dev.weir.cli.terminal;

import dev.weir.model.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows in columns under a heading. A column of numbers is aligned on the right. */
public final class TextTable {
    private static final Pattern NUMBER = Pattern.compile("-?[0-9][0-9,.]*( [KMGT]?B)?|");

    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(String... heading) {
        rows.add(List.of(heading));
    }

    /** Whole numbers get their commas here. */
    public void add(Object... cells) {
        rows.add(Stream.of(cells)
                .map(cell -> cell instanceof Long || cell instanceof Integer
                        ? Words.number(((Number) cell).longValue())
                        : Words.printable(cell.toString()).replace('\n', ' '))
                .toList());
    }

    public boolean isEmpty() {
        return rows.size() == 1;
    }

    public void print() {
        List<String> formats =
                IntStream.range(0, rows.get(0).size()).mapToObj(this::format).toList();
        for (List<String> row : rows) {
            System.out.println(String.format(Locale.ROOT, "  " + String.join("  ", formats), row.toArray())
                    .stripTrailing());
        }
    }

    private String format(int column) {
        int width = rows.stream().mapToInt(row -> row.get(column).length()).reduce(1, Math::max);
        boolean isNumbers = rows.stream().skip(1).allMatch(row -> NUMBER.matcher(row.get(column))
                .matches());
        return (isNumbers ? "%" : "%-") + width + "s";
    }
}
