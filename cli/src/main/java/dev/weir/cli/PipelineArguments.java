package dev.weir.cli;

import dev.weir.catalog.Catalog;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.PipelineFile;
import dev.weir.model.pipeline.TableSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The pipeline file of a command, and the tables of it that the command is for. */
final class PipelineArguments {
    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
    private Path path;

    @Option(names = "--table", paramLabel = "TABLE", split = ",", description = "Only this table. May be repeated.")
    private List<String> tables = new ArrayList<>();

    PipelineFile file() {
        return PipelineFile.read(path);
    }

    Path path() {
        return path;
    }

    List<String> tables() {
        return tables;
    }

    /** The pipeline, with only the tables that were asked for. */
    Pipeline selected() {
        return Catalog.parse(file()).select(tables);
    }

    /** For a command that is about one table. */
    TableSpec only(Pipeline pipeline) {
        if (pipeline.tables().size() > 1) {
            throw WeirException.usage("Name one table with --table.");
        }
        return pipeline.tables().get(0);
    }
}
