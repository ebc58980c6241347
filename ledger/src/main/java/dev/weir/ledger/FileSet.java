package dev.weir.ledger;

import dev.weir.storage.Sha256;
import dev.weir.storage.Storage;
import java.nio.ByteBuffer;
import java.util.Collection;

/**
 * A fingerprint of a set of files. Fingerprints add and subtract, so a partition's listing can be checked against its
 * whole history in constant space.
 *
 * @param digest the sum, modulo 2^64, of a hash of each file's name and size
 */
public record FileSet(long files, long bytes, long digest) {
    public static final FileSet NONE = new FileSet(0, 0, 0);

    public static FileSet ofFile(String name, long bytes) {
        return new FileSet(
                1, bytes, ByteBuffer.wrap(Sha256.of(name + ":" + bytes)).getLong());
    }

    public static FileSet of(Collection<Storage.Item> files) {
        return files.stream().map(file -> ofFile(file.name(), file.bytes())).reduce(NONE, FileSet::plus);
    }

    public FileSet plus(FileSet other) {
        return new FileSet(files + other.files, bytes + other.bytes, digest + other.digest);
    }

    public FileSet minus(FileSet other) {
        return new FileSet(files - other.files, bytes - other.bytes, digest - other.digest);
    }
}
