package dev.weir.cli;

import dev.weir.cli.terminal.Interrupts;
import dev.weir.cli.terminal.ProgressLine;
import dev.weir.ingest.Preflight;
import dev.weir.ingest.RunReport;
import dev.weir.ingest.flink.IngestJob;
import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.model.Notices;
import dev.weir.model.WeirException;
import dev.weir.model.Words;
import dev.weir.model.pipeline.PipelineFile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "ingest", description = "Run the streaming job. Ctrl-C commits what has been read, and stops.")
final class IngestCommand implements Callable<Integer> {
    /** How long a run may take over its last commit. Past that it is left, which loses nothing. */
    private static final Duration LAST_COMMIT = Duration.ofSeconds(60);

    record Report(List<RunReport> tables) {}

    @Mixin
    private PipelineArguments pipeline;

    @Mixin
    private Output output;

    @Option(names = "--until-caught-up", description = "Commit up to the end offsets seen at the start, then exit.")
    private boolean untilCaughtUp;

    @Override
    public Integer call() throws IOException {
        PipelineFile file = pipeline.file();
        JobSpec spec = untilCaughtUp
                ? Preflight.untilCaughtUp(file, pipeline.tables())
                : Preflight.continuous(file, pipeline.tables());
        Report report = IngestJob.isOnCluster() ? submit(spec) : run(spec);
        output.print(report, IngestCommand::print);
        return report.tables().stream().allMatch(table -> table.trouble() == null)
                ? 0
                : WeirException.Kind.DATA.exitStatus();
    }

    /** Reports on no table if the job is detached. */
    private static Report submit(JobSpec spec) throws IOException {
        return new Report(IngestJob.run(spec) ? RunReport.of(spec, Optional.empty()) : List.of());
    }

    @SuppressWarnings("try") // the signals are handled for as long as the resource is open
    private static Report run(JobSpec spec) throws IOException {
        ProgressLine line = new ProgressLine();
        try (line;
                RunMonitor monitor = RunMonitor.watch(spec.run(), line::notice);
                Interrupts ignored = Interrupts.handle(LAST_COMMIT, () -> {
                    line.notice("Committing what has been read. Press Ctrl-C again to stop without that.");
                    monitor.requestStop();
                })) {
            Notices.showOn(line::notice);
            line.show(new IngestProgress(monitor)::next);
            IngestJob.run(spec);
            return new Report(RunReport.of(spec, Optional.of(monitor)));
        }
    }

    private static void print(Report report) {
        for (RunReport table : report.tables()) {
            System.out.println(table.table() + ": committed " + Words.fates(table.committed()));
            if (!table.emptyColumns().isEmpty()) {
                System.out.println("  No record had a value for " + String.join(", ", table.emptyColumns())
                        + ". `weir doctor` shows the keys that records have.");
            }
            if (table.trouble() != null) {
                System.out.println("  " + table.trouble());
            }
        }
    }
}
