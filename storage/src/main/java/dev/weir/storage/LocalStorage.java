package dev.weir.storage;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Location;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A local or mounted POSIX file system. A hard link is atomic and fails if its name is taken or its source is gone,
 * which makes it both the put-if-absent and the copy. Files and their directories are synced, so a commit outlives a
 * power cut.
 */
final class LocalStorage implements Storage {
    private static final Logger LOG = LoggerFactory.getLogger(LocalStorage.class);

    private final Location scratch;

    LocalStorage(Location scratch) {
        this.scratch = scratch;
    }

    @Override
    public Optional<byte[]> read(Location file) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(path(file)));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    @Override
    public SeekableByteChannel open(Location file, long bytes) throws IOException {
        return FileChannel.open(path(file));
    }

    @Override
    public boolean exists(Location file) throws IOException {
        // Files.exists would answer false for a file that it is not allowed to see.
        return describe(path(file)).isPresent();
    }

    @Override
    public List<Item> list(Location directory) throws IOException {
        List<Item> items = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path(directory))) {
            for (Path child : children) {
                describe(child).ifPresent(items::add);
            }
        } catch (NoSuchFileException absent) {
            return List.of();
        }
        return items;
    }

    @Override
    public OutputStream create(Location file) throws IOException {
        Path path = path(file);
        createDirectories(parent(path));
        FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        return new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16) {
            @Override
            public void close() throws IOException {
                try (channel) {
                    if (channel.isOpen()) {
                        flush();
                        channel.force(true);
                        sync(parent(path));
                    }
                }
            }
        };
    }

    @Override
    public void put(Location file, byte[] content) throws IOException {
        Path target = path(file);
        createDirectories(parent(target));
        Files.deleteIfExists(sidecar(target));
        Files.move(temporary(content), target, StandardCopyOption.ATOMIC_MOVE);
        sync(parent(target));
    }

    @Override
    public boolean putIfAbsent(Location file, byte[] content) throws IOException {
        Path temporary = temporary(content);
        try {
            return link(temporary, path(file));
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    @Override
    public boolean copy(Copy copy) throws IOException {
        Path from = path(copy.source());
        Path to = path(copy.target());
        try {
            link(from, to);
            return true;
        } catch (FileSystemException failure) {
            if (!exists(copy.source())) {
                return false;
            }
            if (!Files.isDirectory(parent(to)) || Files.getFileStore(from).equals(Files.getFileStore(parent(to)))) {
                throw failure;
            }
            return copyAcrossDevices(from, to);
        }
    }

    @Override
    public void delete(Location file) throws IOException {
        deleteAll(List.of(file));
    }

    @Override
    public void deleteAll(List<Location> files) throws IOException {
        Set<Path> changed = new HashSet<>();
        for (Location file : files) {
            Path path = path(file);
            if (Files.deleteIfExists(path)) {
                Files.deleteIfExists(sidecar(path));
                changed.add(parent(path));
            }
        }
        for (Path directory : changed) {
            sync(directory);
        }
    }

    @Override
    public void deleteIfEmpty(Location directory) throws IOException {
        try {
            Files.deleteIfExists(path(directory));
        } catch (DirectoryNotEmptyException inUse) {
            LOG.debug("Kept {}, which is not empty", directory);
        }
    }

    /** Where Hadoop's client keeps a local file's checksum. It would fail a reader once the file has changed. */
    private static Path sidecar(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".crc");
    }

    /** Goes by way of a hidden name beside the target, since links and renames stay within one device. */
    private static boolean copyAcrossDevices(Path from, Path to) throws IOException {
        Path hidden = to.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            Files.copy(from, hidden);
            sync(hidden);
            boolean stillWanted = Files.exists(from);
            if (stillWanted) {
                link(hidden, to);
            }
            return stillWanted;
        } finally {
            Files.deleteIfExists(hidden);
        }
    }

    private static boolean link(Path existing, Path name) throws IOException {
        createDirectories(parent(name));
        try {
            Files.createLink(name, existing);
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        } finally {
            sync(parent(name));
        }
    }

    private Path temporary(byte[] content) throws IOException {
        Location file = scratch.resolve(UUID.randomUUID() + TableDirectory.TEMPORARY);
        try (OutputStream out = create(file)) {
            out.write(content);
        }
        return path(file);
    }

    private static Optional<Item> describe(Path path) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
            return Optional.of(new Item(
                    Location.of(path),
                    found.isDirectory(),
                    found.size(),
                    found.lastModifiedTime().toInstant()));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    private static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            createDirectories(parent(directory));
            Files.createDirectories(directory);
            sync(parent(directory));
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        } catch (NoSuchFileException gone) {
            LOG.debug("{} was deleted before it could be synced", path);
        }
    }

    private static Path parent(Path path) {
        return requireNonNull(path.getParent());
    }

    private static Path path(Location location) {
        if (!location.scheme().equals("file")) {
            throw new IllegalArgumentException(location + " is not on this disk");
        }
        return Path.of(location.path());
    }
}
