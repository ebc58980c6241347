package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.testbed.Minio;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The shared store's bucket, through AWS's client alone. */
final class Bucket implements AutoCloseable {
    private final S3Client client = S3Client.builder()
            .endpointOverride(URI.create("http://" + Stack.store().address()))
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(
                    StaticCredentialsProvider.create(AwsBasicCredentials.create(Minio.ACCESS_KEY, Minio.SECRET_KEY)))
            .build();

    Bucket() throws IOException {}

    List<String> keys(String prefix) {
        return client.listObjectsV2Paginator(list -> list.bucket("lake").prefix(prefix)).contents().stream()
                .map(object -> object.key())
                .toList();
    }

    String read(String key) {
        return client.getObjectAsBytes(get -> get.bucket("lake").key(key)).asString(ISO_8859_1);
    }

    void delete(String key) {
        client.deleteObject(delete -> delete.bucket("lake").key(key));
    }

    @Override
    public void close() {
        client.close();
    }
}
