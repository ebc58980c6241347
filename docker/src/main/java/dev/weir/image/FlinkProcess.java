package dev.weir.image;

import dev.weir.cli.FlinkMain;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.PipelineFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;

/**
 * Runs as {@code FlinkProcess jobmanager|taskmanager PIPELINE [Flink's arguments]}. It hands Flink the pipeline's
 * {@code s3} and {@code flink} sections from within the process, so that their secrets are on no command line.
 */
public final class FlinkProcess {
    private FlinkProcess() {}

    public static void main(String[] arguments) throws Exception {
        List<String> call = new ArrayList<>(List.of(arguments).subList(2, arguments.length));
        try {
            Pipeline pipeline = PipelineFile.read(Path.of(arguments[1])).withoutTables();
            Map<String, String> options = new HashMap<>(pipeline.access().s3().forFlink());
            // A pod's name does not resolve from other pods.
            Optional.ofNullable(System.getenv("POD_IP")).ifPresent(address -> options.put("taskmanager.host", address));
            options.putAll(pipeline.flink());
            options.forEach((key, value) -> call.addAll(List.of("-D", key + "=" + value)));
        } catch (WeirException wrong) {
            System.err.println("weir: " + wrong.getMessage());
            System.exit(wrong.kind().exitStatus());
        }
        if (arguments[0].equals("taskmanager")) {
            TaskManagerRunner.main(call.toArray(String[]::new));
        } else {
            call.addAll(List.of("--job-classname", FlinkMain.class.getName(), "ingest", arguments[1]));
            StandaloneApplicationClusterEntryPoint.main(call.toArray(String[]::new));
        }
    }
}
