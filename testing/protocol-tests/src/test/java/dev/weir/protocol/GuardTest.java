package dev.weir.protocol;

import static dev.weir.protocol.World.HOURLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ingest.read.EpochOpener;
import dev.weir.model.Counts;
import dev.weir.operations.audit.Acceptance;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardTest {
    @TempDir
    Path directory;

    @Test
    void aWrongTopicPausesBeforeTheThousandthRejectHoweverSlowlyTheyCome() throws IOException {
        World world = new World(directory, 1, HOURLY);
        Job job = world.startJob();
        sendWrong(world, 600);
        job.advance();
        sendWrong(world, 600);

        assertThatThrownBy(job::advance).hasMessageContaining("must pause");
        assertThat(world.state().totals().records()).isEqualTo(600);
        assertThat(world.staged()).isEmpty();
        assertThatThrownBy(() -> new EpochOpener(world.table(Faults.none()), world.kafka, job.run, world).open())
                .hasMessageContaining("most often for this reason: no event time");
    }

    @Test
    void onceAcceptedTheyAreStoredUntilRowsHaveComeAgain() throws IOException {
        World world = new World(directory, 1, HOURLY);
        sendWrong(world, 1000);
        assertThatThrownBy(world.startJob()::advance).hasMessageContaining("must pause");
        ExecutorService threads = Executors.newSingleThreadExecutor();
        new Acceptance(world.table(Faults.none()), world.kafka, threads, world).record(null);
        threads.shutdown();

        Job job = world.startJob().advance();
        world.send(0, "09:00");
        job.advance();
        sendWrong(world, 1000);

        assertThatThrownBy(job::advance).hasMessageContaining("must pause");
        assertThat(world.state().totals()).isEqualTo(new Counts(1001, 1, 1000, 0));
    }

    @Test
    void manyRejectsAmongRowsOrWithTheGuardOffAreStored() throws IOException {
        World mixed = new World(directory.resolve("mixed"), 1, HOURLY);
        sendWrong(mixed, 1000);
        mixed.send(0, Collections.nCopies(100, "09:00").toArray(String[]::new));
        World off = new World(directory.resolve("off"), 1, HOURLY, "rejects: {guard: false}");
        sendWrong(off, 1000);

        for (World world : List.of(mixed, off)) {
            world.startJob().advance();
            assertThat(world.state().totals().rejects()).isEqualTo(1000);
        }
    }

    private static void sendWrong(World world, int count) {
        IntStream.range(0, count).forEach(i -> world.kafka.send(0, i == 0 ? "[]" : "{\"other\":1}"));
    }
}
