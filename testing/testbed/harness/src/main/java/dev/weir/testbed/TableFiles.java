package dev.weir.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A table's directory, read as docs/storage-format.md describes it and with none of Weir's code. */
public record TableFiles(Path root) {
    public Optional<JsonNode> success(String partition) {
        Path marker = root.resolve(partition).resolve("_SUCCESS");
        return Files.exists(marker) ? Optional.of(json(marker)) : Optional.empty();
    }

    public boolean isSealed(int hour) {
        return success(hour(hour)).isPresent();
    }

    public static String hour(int hour) {
        return "dt=2026-01-31/hr=%02d".formatted(hour);
    }

    public List<JsonNode> entries() {
        List<JsonNode> entries = new ArrayList<>();
        for (Path file = entry(1); Files.exists(file); file = entry(entries.size() + 1)) {
            entries.add(json(file));
        }
        return entries;
    }

    public Path entry(long number) {
        return root.resolve("_weir/ledger")
                .resolve(String.format(Locale.ROOT, "%09d/%012d.json", number / 1000, number));
    }

    public long committedRecords() {
        return records(entries());
    }

    private static long records(List<JsonNode> entries) {
        return entries.stream()
                .flatMap(entry -> entry.path("ranges").valueStream())
                .mapToLong(range -> range.at("/counts/records").asLong())
                .sum();
    }

    /** Whoever writes an entry has finished the one before it. */
    public long publishedRecords() {
        List<JsonNode> entries = entries();
        return records(entries.subList(0, entries.size() - 1));
    }

    public long epochs() {
        return entries().stream()
                .filter(entry -> entry.get("type").asText().equals("open"))
                .count();
    }

    /** The files that a reader by path would find. */
    public List<Path> data() throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> !("/" + root.relativize(file)).matches(".*/[_.].*"))
                    .sorted()
                    .toList();
        }
    }

    private static JsonNode json(Path file) {
        try {
            return JsonText.parse(Files.readString(file));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
