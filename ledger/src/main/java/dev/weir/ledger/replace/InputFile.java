package dev.weir.ledger.replace;

import dev.weir.storage.Storage;
import java.time.Instant;
import java.util.List;

/** A file to be replaced. Other writers reuse names, so its size and time are part of its identity. */
public record InputFile(String name, long bytes, Instant modified) {
    public static InputFile of(Storage.Item file) {
        return new InputFile(file.name(), file.bytes(), file.modified());
    }

    public static long bytesOf(List<InputFile> files) {
        return files.stream().mapToLong(InputFile::bytes).sum();
    }
}
