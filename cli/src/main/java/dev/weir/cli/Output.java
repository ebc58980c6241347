package dev.weir.cli;

import dev.weir.storage.Json;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Whether a command reports to a person or to a program. */
final class Output {
    @Option(names = "--json", description = "Print the report as one line of JSON, with its format's version.")
    private boolean isJson;

    /** Prints a report, which is a record. */
    <R> void print(R report, Consumer<R> forPeople) {
        if (isJson) {
            System.out.writeBytes(Json.write(report));
            System.out.flush();
        } else {
            forPeople.accept(report);
        }
    }
}
