package dev.weir.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.model.Location;
import dev.weir.model.Parallel;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Access;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A socket that listens and never accepts behaves as a frozen server does: it connects, and then is silent. */
@Timeout(value = 25, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StorageFailuresTest {
    @TempDir
    Path directory;

    @Test
    void everyFailureOfADiskNamesTheFileAndTheTable() throws IOException {
        Location root = Location.of(Files.createFile(directory.resolve("not-a-directory")));
        Storage storage = new Stores(Access.DEFAULT).of(new TableDirectory(root));
        assertThat(failuresOfEveryCall(storage, root.resolve("a/file"))).allSatisfy(message -> assertThat(message)
                .startsWith("Cannot ")
                .contains(root.resolve("a/file") + " of the table at " + root + ": "));

        Location unreadable = Location.of(directory);
        assertThat(shown(() -> storage.open(unreadable, 1).read(ByteBuffer.allocate(1))))
                .isEqualTo("Cannot read " + unreadable + " of the table at " + root + ": Is a directory");
    }

    @Test
    void everyCallToAFrozenS3GivesUpAndNamesIt() throws IOException {
        try (ServerSocket frozen = frozen();
                Stores stores = new Stores(s3(frozen.getLocalPort()))) {
            Location root = Location.parse("s3a://lake/t");
            assertThat(failuresOfEveryCall(stores.of(new TableDirectory(root)), root.resolve("file")))
                    .allSatisfy(message -> assertThat(message)
                            .contains(
                                    "s3a://lake/t/file",
                                    "S3 at 127.0.0.1:" + frozen.getLocalPort() + " did not answer"));
        }
    }

    @Test
    void anUploadHasMoreTimeThanASmallCall() throws IOException {
        try (ServerSocket frozen = frozen();
                Stores stores = new Stores(s3(frozen.getLocalPort()))) {
            Location root = Location.parse("s3a://lake/t");
            OutputStream out = stores.of(new TableDirectory(root)).create(root.resolve("file"));
            out.write(new byte[512 << 10]);
            long start = System.nanoTime();

            assertThat(shown(out::close)).contains("did not answer");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(3));
        }
    }

    /** An interrupt makes the spool's channel fail, as a full disk would. */
    @Test
    void aFailureOfTheSpoolNamesTheLocalDirectory() throws IOException {
        try (ServerSocket frozen = frozen();
                Stores stores = new Stores(s3(frozen.getLocalPort()))) {
            Location root = Location.parse("s3a://lake/t");
            try (OutputStream out = stores.of(new TableDirectory(root)).create(root.resolve("file"))) {
                Thread.currentThread().interrupt();
                String message = shown(() -> out.write(new byte[1 << 20]));

                assertThat(Thread.interrupted()).isTrue();
                assertThat(message)
                        .startsWith("Cannot write s3a://lake/t/file of the table at s3a://lake/t: ")
                        .contains("in the local directory " + System.getProperty("java.io.tmpdir"));
            }
        }
    }

    @Test
    void everyCallToAFrozenNameNodeGivesUpAndNamesIt() throws IOException {
        Access access = new Access(Map.of("ipc.client.rpc-timeout.ms", "500"), Access.DEFAULT.s3(), null);
        try (ServerSocket frozen = frozen();
                Stores stores = new Stores(access)) {
            Location root = Location.parse("hdfs://127.0.0.1:" + frozen.getLocalPort() + "/t");
            assertThat(failuresOfEveryCall(stores.of(new TableDirectory(root)), root.resolve("file")))
                    .allSatisfy(message -> assertThat(message).contains(root + "/file of the table at " + root));
        }
    }

    /** What the user is shown for each, all made at once. */
    private static List<String> failuresOfEveryCall(Storage storage, Location file) throws IOException {
        Storage.Copy copy = new Storage.Copy(file, file, 1);
        List<ThrowingCallable> calls = List.of(
                () -> storage.read(file),
                () -> storage.open(file, 1).read(ByteBuffer.allocate(1)),
                () -> storage.exists(file),
                () -> storage.list(file),
                () -> storage.create(file).close(),
                () -> storage.put(file, new byte[1]),
                () -> storage.putIfAbsent(file, new byte[1]),
                () -> storage.copy(copy),
                () -> storage.copyAll(Collections.nCopies(1000, copy)),
                () -> storage.delete(file),
                () -> storage.deleteAll(List.of(file, file)),
                () -> storage.deleteIfEmpty(file));
        ExecutorService threads = Parallel.threads("calls", calls.size());
        try {
            return Parallel.map(threads, calls, StorageFailuresTest::shown);
        } finally {
            threads.shutdown();
        }
    }

    private static String shown(ThrowingCallable call) {
        return WeirException.of(catchThrowable(call)).getMessage();
    }

    private static ServerSocket frozen() throws IOException {
        ServerSocket socket = new ServerSocket();
        socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        return socket;
    }

    private static Access s3(int port) {
        return new Access(
                Map.of(
                        "fs.s3a.access.key",
                        "key",
                        "fs.s3a.secret.key",
                        "secret",
                        "fs.s3a.connection.request.timeout",
                        "1s"),
                new Access.S3(URI.create("http://127.0.0.1:" + port), true, null),
                null);
    }
}
