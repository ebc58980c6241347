package dev.weir.ingest.commit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ingest.job.Services;
import dev.weir.ingest.write.WriteResult;
import dev.weir.ledger.Entry;
import dev.weir.ledger.seal.KafkaView;
import dev.weir.ledger.table.Table;
import dev.weir.model.KafkaPartition;
import dev.weir.model.Parallel;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The committers of all tables. At each checkpoint it asks Kafka once, and commits the tables in parallel. */
public final class Committers {
    private static final Logger LOG = LoggerFactory.getLogger(Committers.class);

    private final JobSpec spec;
    private final Services services;
    private final RunMonitor monitor;
    private final String consumerGroup;
    private final Map<String, Table> tables;
    private final Map<String, Committer> committers = new HashMap<>();

    public Committers(JobSpec spec, Services services) {
        this.spec = spec;
        this.services = services;
        this.monitor = RunMonitor.of(spec.run());
        this.consumerGroup = spec.pipeline().consumerGroup();
        this.tables = spec.tables(services.catalog()).stream()
                .collect(toMap(table -> table.name().toString(), table -> table));
    }

    public void accept(WriteResult result) throws IOException {
        Committer committer = committers.get(result.table());
        if (committer == null) {
            committer = new Committer(requireNonNull(tables.get(result.table())), spec.run(), InstantSource.system());
            committers.put(result.table(), committer);
        }
        committer.accept(result);
    }

    /** Commits the pending results. False if there are none, or if they must wait because Kafka does not answer. */
    public boolean commit() throws IOException {
        if (due().isEmpty()) {
            return false;
        }
        KafkaView kafka;
        try {
            kafka = view();
        } catch (WeirException unreachable) {
            LOG.warn("Holding this commit back: {}", unreachable.getMessage());
            return false;
        }
        commit(kafka);
        return true;
    }

    /** Commits the pending results at the end of the input, and reports any table that could not commit. */
    public void commitLast() throws IOException {
        commit(view());
        for (Committer committer : due()) {
            String name = committer.spec().name().toString();
            if (monitor.troubleWith(name).isEmpty()) {
                String reason = "a topic of it has been deleted or replaced.";
                monitor.trouble(name, "Table " + name + " did not commit its last rows, as " + reason);
            }
        }
    }

    private KafkaView view() {
        return services.topics()
                .view(due().stream().map(committer -> committer.spec().topics()).toList(), InstantSource.system());
    }

    private void commit(KafkaView kafka) throws IOException {
        long start = System.nanoTime();
        List<Integer> files = Parallel.map(services.threads(), due(), committer -> {
            Optional<Entry.Commit> entry = committer.commit(kafka);
            entry.ifPresent(commit -> monitor.committed(committer.spec().name(), committer.committed(), commit.time()));
            return entry.map(commit ->
                            commit.files().size() + commit.rejectFiles().size())
                    .orElse(0);
        });
        int total = files.stream().mapToInt(Integer::intValue).sum();
        if (total > 0) {
            LOG.info("Committed {} files in {} ms", total, (System.nanoTime() - start) / 1_000_000);
        }
        // Where two tables read one topic, a lag monitor should see the slower.
        Map<KafkaPartition, Long> offsets = new HashMap<>();
        committers.values().forEach(committer -> committer
                .committedOffsets()
                .forEach((partition, offset) -> offsets.merge(partition, offset, Math::min)));
        if (!offsets.isEmpty()) {
            services.topics().report(consumerGroup, offsets);
        }
    }

    private List<Committer> due() {
        return committers.values().stream().filter(Committer::hasPending).toList();
    }
}
