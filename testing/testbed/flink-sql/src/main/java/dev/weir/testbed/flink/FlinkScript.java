package dev.weir.testbed.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** Runs as {@code FlinkScript FILE [key=value...]}. Statements end with a semicolon at the end of a line. */
public final class FlinkScript {
    private FlinkScript() {}

    public static void main(String[] arguments) throws IOException {
        Configuration configuration = new Configuration();
        Stream.of(arguments)
                .skip(1)
                .map(option -> option.split("=", 2))
                .forEach(option -> configuration.setString(option[0], option[1]));
        TableEnvironment tables = TableEnvironment.create(configuration);
        try {
            for (String statement : Files.readString(Path.of(arguments[0])).split(";\n", -1)) {
                if (!statement.isBlank()) {
                    tables.executeSql(statement).await();
                }
            }
        } catch (InterruptedException | ExecutionException | RuntimeException failure) {
            failure.printStackTrace(System.err);
            System.exit(1);
        }
        System.exit(0);
    }
}
