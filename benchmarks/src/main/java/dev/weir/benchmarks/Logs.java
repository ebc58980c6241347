package dev.weir.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Figures from the logs that Weir left in a directory. */
final class Logs {
    private Logs() {}

    /** Adds up one group of every match. */
    static long sum(Path directory, Pattern line, int group) {
        long sum = 0;
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(directory, "weir-*.log")) {
            for (Path log : logs) {
                sum += line.matcher(Files.readString(log))
                        .results()
                        .mapToLong(found -> Long.parseLong(found.group(group)))
                        .sum();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return sum;
    }
}
