package dev.weir.cli.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.WeirException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A server of the sandbox. It ends by itself when the pipe to its standard input does. */
final class Server {
    private final Program program;
    private final Path log;
    private final Process process;

    Server(Program program, Path directory, int port) throws IOException {
        this.program = program;
        this.log = Files.createDirectories(directory).resolve("server.log");
        this.process = program.command(directory, List.of(directory.toString(), String.valueOf(port)))
                .redirectError(log.toFile())
                .start();
    }

    void awaitReady() throws IOException {
        BufferedReader lines = process.inputReader(UTF_8);
        for (String line = lines.readLine(); !"ready".equals(line); line = lines.readLine()) {
            if (line == null) {
                throw ended();
            }
        }
    }

    CompletableFuture<Process> onExit() {
        return process.onExit();
    }

    void checkAlive() {
        if (!process.isAlive()) {
            throw ended();
        }
    }

    void stop() {
        process.destroyForcibly().onExit().join();
    }

    private WeirException ended() {
        String reason;
        try (Stream<String> lines = Files.lines(log)) {
            reason = lines.filter(line -> !line.isBlank() && !line.startsWith("\t"))
                    .reduce("nothing", (earlier, later) -> later);
        } catch (IOException unreadable) {
            reason = "unreadable";
        }
        return WeirException.unavailable("The sandbox's " + program + " has ended. Its last message: " + reason, null);
    }
}
