package dev.weir.cli;

import dev.weir.ingest.job.Services;
import dev.weir.model.WeirException;
import dev.weir.model.Words;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.operations.audit.Acceptance;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "accept",
        description = "Record that a gap, a replaced topic or an outside change to one table is meant, and go on.")
final class AcceptCommand implements Callable<Integer> {
    @Mixin
    private PipelineArguments arguments;

    @Option(names = "--note", description = "Why, for whoever reads the ledger.")
    private @Nullable String note;

    @Option(names = "--dry-run", description = "Show what would be accepted.")
    private boolean isDryRun;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws IOException {
        Pipeline pipeline = arguments.selected();
        try (Services services = new Services(pipeline)) {
            Acceptance acceptance = new Acceptance(
                    services.catalog().existing(arguments.only(pipeline)),
                    services.topics(),
                    services.threads(),
                    InstantSource.system());
            Acceptance.Result result = isDryRun ? acceptance.preview() : acceptance.record(note);
            output.print(result, AcceptCommand::print);
            return result.refused().isEmpty() ? 0 : WeirException.Kind.DATA.exitStatus();
        }
    }

    private static void print(Acceptance.Result result) {
        System.out.println(result.table() + ": "
                + (result.accepted().isEmpty()
                        ? "nothing to accept"
                        : result.entry() == null ? "would accept" : "ledger entry " + result.entry() + " accepts"));
        result.accepted().forEach(change -> System.out.println("  " + Words.printable(change)));
        result.refused()
                .forEach(damage -> System.out.println(
                        "  Restore or delete this; damage cannot be accepted. " + Words.printable(damage)));
    }
}
