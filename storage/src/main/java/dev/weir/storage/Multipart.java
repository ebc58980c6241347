package dev.weir.storage;

import dev.weir.model.Parallel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.FailableBooleanSupplier;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** An S3 object that is too large for one request. It appears when its last part is in, or not at all. */
record Multipart(S3Client client, String bucket, String key) {
    private static final int MAX_PARTS = 10_000;
    private static final int PARTS_AT_ONCE = 4;

    interface Parts {
        /** Sends the bytes {@code [from, to)}, and returns their entity tag. */
        String send(String upload, int number, long from, long to);
    }

    /** Returns false, and leaves nothing, if the object is no longer wanted once its parts are in. */
    boolean make(long bytes, long usualPartBytes, FailableBooleanSupplier<IOException> isWanted, Parts parts)
            throws IOException {
        long partBytes = Math.max(usualPartBytes, bytes / MAX_PARTS + 1);
        List<Integer> numbers = IntStream.rangeClosed(1, (int) ((bytes - 1) / partBytes + 1))
                .boxed()
                .toList();
        String upload = client.createMultipartUpload(
                        create -> create.bucket(bucket).key(key))
                .uploadId();
        ExecutorService threads = Parallel.threads("weir-s3-parts", PARTS_AT_ONCE);
        boolean isMade = false;
        try {
            List<CompletedPart> sent = Parallel.map(threads, numbers, number -> CompletedPart.builder()
                    .partNumber(number)
                    .eTag(parts.send(upload, number, (number - 1) * partBytes, Math.min(bytes, number * partBytes)))
                    .build());
            if (isWanted.getAsBoolean()) {
                client.completeMultipartUpload(complete -> complete.bucket(bucket)
                        .key(key)
                        .uploadId(upload)
                        .multipartUpload(all -> all.parts(sent))
                        .overrideConfiguration(S3Clients.timeToMove(client, partBytes)));
                isMade = true;
            }
            return isMade;
        } finally {
            threads.shutdownNow();
            if (!isMade) {
                client.abortMultipartUpload(
                        abort -> abort.bucket(bucket).key(key).uploadId(upload));
            }
        }
    }
}
