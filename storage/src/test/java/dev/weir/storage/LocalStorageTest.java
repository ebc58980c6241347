package dev.weir.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest {
    @TempDir
    Path directory;

    @Test
    void ofManyWhoPutAtOnceExactlyOneWins() throws Exception {
        Storage storage = new LocalStorage(Location.of(directory.resolve("scratch")));
        ExecutorService threads = Executors.newFixedThreadPool(8);
        for (int round = 0; round < 20; round++) {
            Location file = Location.of(directory.resolve(round + "/file"));
            List<Future<Boolean>> outcomes = threads.invokeAll(IntStream.range(0, 8)
                    .<Callable<Boolean>>mapToObj(writer -> () -> storage.putIfAbsent(file, new byte[] {(byte) writer}))
                    .toList());
            byte winner = storage.read(file).orElseThrow()[0];
            for (int writer = 0; writer < outcomes.size(); writer++) {
                assertThat(outcomes.get(writer).get()).isEqualTo(writer == winner);
            }
        }
        threads.shutdown();
        assertThat(directory.resolve("scratch")).isEmptyDirectory();
    }

    @Test
    void aCopyOfWhatIsGoneMakesNoFile() throws IOException {
        Location root = Location.of(directory);
        Storage storage = new LocalStorage(root.resolve("scratch"));

        assertThat(storage.copy(new Storage.Copy(root.resolve("gone"), root.resolve("a=%2F/target"), 1)))
                .isFalse();
        assertThat(storage.exists(root.resolve("a=%2F/target"))).isFalse();
    }
}
