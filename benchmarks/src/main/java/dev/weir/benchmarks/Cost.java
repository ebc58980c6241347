package dev.weir.benchmarks;

import dev.weir.testbed.Child;
import dev.weir.testbed.TableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one run of one process took from start to exit, and the bytes that it left. Servers are not counted. */
record Cost(double cpuSeconds, double wallSeconds, double peakMegabytes, double outputMegabytes) {
    private static final Pattern TIME = Pattern.compile("([0-9]+)m([0-9.]+)s");
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*([0-9]+) kB");

    /** Runs a command under a shell, whose {@code times} has the kernel's exact account of it. */
    static Cost of(Path directory, List<String> command, Map<String, String> environment, Path output)
            throws IOException {
        List<String> timed = new ArrayList<>(List.of("bash", "-c", "\"$@\" && LC_ALL=C times > times", "timed"));
        timed.addAll(command);
        long start = System.nanoTime();
        long peakKilobytes = 0;
        try (Child child = new Child(directory, timed, environment)) {
            while (child.isAlive()) {
                peakKilobytes =
                        child.handle().children().mapToLong(Cost::peakKilobytes).reduce(peakKilobytes, Math::max);
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
            child.await().succeeded();
        }
        double wall = (System.nanoTime() - start) / 1e9;
        double cpu = TIME.matcher(Files.readAllLines(directory.resolve("times")).get(1))
                .results()
                .mapToDouble(time -> 60 * Double.parseDouble(time.group(1)) + Double.parseDouble(time.group(2)))
                .sum();
        long bytes = new TableFiles(output)
                .data().stream().mapToLong(file -> file.toFile().length()).sum();
        return new Cost(cpu, wall, peakKilobytes / 1024.0, bytes / 1048576.0);
    }

    static Cost median(List<Cost> runs) {
        return new Cost(
                Median.of(runs, Cost::cpuSeconds),
                Median.of(runs, Cost::wallSeconds),
                Median.of(runs, Cost::peakMegabytes),
                Median.of(runs, Cost::outputMegabytes));
    }

    private static long peakKilobytes(ProcessHandle process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status")));
            return peak.find() ? Long.parseLong(peak.group(1)) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }
}
