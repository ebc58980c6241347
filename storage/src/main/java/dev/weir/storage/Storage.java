package dev.weir.storage;

import dev.weir.model.Location;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Files by location. Directories come into being with their first file. What a call wrote is durable when it returns;
 * after an exception, its outcome is unknown. The storages of {@link Stores} fail with a {@link StorageException}.
 */
public interface Storage {
    /** A file or a directory in a listing. */
    record Item(Location location, boolean isDirectory, long bytes, Instant modified) {
        public String name() {
            return location.name();
        }

        /** Whether Hive and Spark pass over it. */
        public boolean isHidden() {
            return name().startsWith("_") || name().startsWith(".");
        }
    }

    /** A copy to make, within one store, of a file of this size. */
    record Copy(Location source, Location target, long bytes) {}

    /** The content of a small file, or nothing if there is no such file. */
    Optional<byte[]> read(Location file) throws IOException;

    /** Opens a file of a known size, to read any part of it. */
    SeekableByteChannel open(Location file, long bytes) throws IOException;

    boolean exists(Location file) throws IOException;

    /** What is directly in a directory, in no order; nothing if there is no such directory. */
    List<Item> list(Location directory) throws IOException;

    /** Writes a new file, which may be seen half written: for staged files, which nothing names until they are closed. */
    OutputStream create(Location file) throws IOException;

    /** Writes or replaces a small file. A reader sees the old content or the new, whole. */
    void put(Location file, byte[] content) throws IOException;

    /** Writes a small file whole unless it exists. Of any number of callers at once, exactly one is told true. */
    boolean putIfAbsent(Location file, byte[] content) throws IOException;

    /**
     * Makes the target appear whole, with the content of the source. Names are never used twice, so a target
     * that exists is taken to be that copy.
     *
     * @return false if the source is gone
     */
    boolean copy(Copy copy) throws IOException;

    /** Deletes one file, if it exists. */
    void delete(Location file) throws IOException;

    /** Deletes a directory, if it exists and holds nothing. */
    void deleteIfEmpty(Location directory) throws IOException;

    /** Makes copies in any order, or at once, and says for each what {@link #copy} would. */
    default List<Boolean> copyAll(List<Copy> copies) throws IOException {
        List<Boolean> made = new ArrayList<>();
        for (Copy copy : copies) {
            made.add(copy(copy));
        }
        return made;
    }

    /** Deletes files in any order, or at once. */
    default void deleteAll(List<Location> files) throws IOException {
        for (Location file : files) {
            delete(file);
        }
    }

    /** The files in a directory that a reader would read. */
    default List<Item> dataFiles(Location directory) throws IOException {
        return list(directory).stream()
                .filter(item -> !item.isHidden() && !item.isDirectory())
                .toList();
    }

    /** The directories at or below {@code relative} that hold data files, by their paths below {@code root}. */
    default Map<String, List<Item>> partitionsBelow(Location root, String relative) throws IOException {
        Map<String, List<Item>> found = new TreeMap<>();
        for (Item item : list(root.resolve(relative))) {
            if (!item.isHidden() && item.isDirectory()) {
                found.putAll(partitionsBelow(root, (relative.isEmpty() ? "" : relative + "/") + item.name()));
            } else if (!item.isHidden()) {
                found.computeIfAbsent(relative, partition -> new ArrayList<>()).add(item);
            }
        }
        return found;
    }
}
