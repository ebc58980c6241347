package dev.weir.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.e2e.Stack;
import dev.weir.model.Location;
import dev.weir.model.pipeline.Access;
import dev.weir.testbed.Minio;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Weir's S3 client against the real store, with faults put between them. */
class S3StorageIT {
    private static final byte[] CONTENT = {1, 2, 3};

    private interface Fault {
        HttpExecuteResponse instead(ExecutableHttpRequest real) throws IOException;
    }

    private final Location root = Location.parse("s3a://lake/" + Stack.newName());
    private final Location file = root.resolve("a=电脑%2F +/file");
    private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();

    @Test
    void aPutWhoseAnswerWasLostKnowsItselfFromARivalWithTheSameContent() throws IOException {
        try (S3Storage storage = storage(builder())) {
            faults.add(real -> {
                real.call();
                throw new IOException("connection reset");
            });

            assertThat(storage.putIfAbsent(file, CONTENT)).isTrue();
            assertThat(storage.putIfAbsent(file, CONTENT)).isFalse();
            assertThat(requests)
                    .filteredOn(request -> request.startsWith("PUT"))
                    .hasSize(3);
        }
    }

    @Test
    void throttlingAndAConflictAreRetried() throws IOException {
        try (S3Storage storage = storage(builder())) {
            faults.addAll(List.of(
                    refusal(503, "SlowDown"), refusal(503, "SlowDown"), refusal(409, "ConditionalRequestConflict")));

            assertThat(storage.putIfAbsent(file, CONTENT)).isTrue();
            assertThat(storage.read(file)).contains(CONTENT);
        }
    }

    @Test
    void aStoreThatIgnoresTheConditionIsRefused() throws IOException {
        S3ClientBuilder builder = builder();
        builder.overrideConfiguration(builder.overrideConfiguration().toBuilder()
                .addExecutionInterceptor(new ExecutionInterceptor() {
                    @Override
                    public SdkHttpRequest modifyHttpRequest(
                            Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
                        return context.httpRequest().toBuilder()
                                .removeHeader("If-None-Match")
                                .build();
                    }
                })
                .build());
        try (S3Storage storage = storage(builder)) {
            assertThatThrownBy(() -> Staging.checkPutIfAbsent(storage, new TableDirectory(root)))
                    .hasMessageContaining("ignores put-if-absent");
        }
    }

    @Test
    void anObjectTooLargeForOneRequestIsPutAndCopiedInParts() throws IOException {
        byte[] large = new byte[12 << 20];
        new Random(1).nextBytes(large);
        try (S3Storage storage = storage(builder())) {
            try (OutputStream out = storage.create(file)) {
                out.write(large);
            }
            assertThat(storage.copy(new Storage.Copy(file, root.resolve("copy"), large.length)))
                    .isTrue();

            assertThat(Channels.newInputStream(storage.open(root.resolve("copy"), large.length))
                            .readAllBytes())
                    .isEqualTo(large);
            assertThat(requests)
                    .filteredOn(request -> request.contains("partNumber"))
                    .hasSize(6);
            assertThat(storage.copyAll(List.of(
                            new Storage.Copy(root.resolve("gone"), root.resolve("x"), 1),
                            new Storage.Copy(root.resolve("gone"), root.resolve("y"), large.length))))
                    .containsExactly(false, false);
        }
    }

    @Test
    void listingAndDeletingGoPastAThousandKeys() throws IOException {
        try (S3Storage storage = storage(builder())) {
            storage.put(file, CONTENT);
            List<Location> copies = IntStream.range(0, 1100)
                    .mapToObj(number -> root.resolve("many/" + number))
                    .toList();
            storage.copyAll(copies.stream()
                    .map(copy -> new Storage.Copy(file, copy, CONTENT.length))
                    .toList());

            assertThat(storage.list(root.resolve("many")))
                    .extracting(Storage.Item::location)
                    .containsExactlyInAnyOrderElementsOf(copies);
            storage.deleteAll(copies);
            assertThat(storage.list(root)).extracting(Storage.Item::location).containsExactly(file.parent());
        }
    }

    private static Fault refusal(int status, String code) {
        return real -> HttpExecuteResponse.builder()
                .response(SdkHttpResponse.builder().statusCode(status).build())
                .responseBody(AbortableInputStream.create(
                        new ByteArrayInputStream(("<Error><Code>" + code + "</Code></Error>").getBytes(UTF_8))))
                .build();
    }

    private static S3Storage storage(S3ClientBuilder builder) {
        return new S3Storage(builder.build(), new S3Storage.Sizes(6 << 20, 5 << 20));
    }

    private S3ClientBuilder builder() throws IOException {
        Access access = new Access(
                Map.of("fs.s3a.access.key", Minio.ACCESS_KEY, "fs.s3a.secret.key", Minio.SECRET_KEY),
                new Access.S3(URI.create("http://" + Stack.store().address()), true, null),
                null);
        SdkHttpClient http = Apache5HttpClient.create();
        return S3Clients.configure(access).httpClientBuilder(null).httpClient(new SdkHttpClient() {
            @Override
            public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
                requests.add(request.httpRequest().method() + " "
                        + request.httpRequest().getUri());
                ExecutableHttpRequest real = http.prepareRequest(request);
                Fault fault = requireNonNullElse(faults.poll(), ExecutableHttpRequest::call);
                return new ExecutableHttpRequest() {
                    @Override
                    public HttpExecuteResponse call() throws IOException {
                        return fault.instead(real);
                    }

                    @Override
                    public void abort() {
                        real.abort();
                    }
                };
            }

            @Override
            public void close() {
                http.close();
            }
        });
    }
}
