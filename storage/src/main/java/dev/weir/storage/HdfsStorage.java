package dev.weir.storage;

import dev.weir.model.Location;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Access;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.ipc.RemoteException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** HDFS. A rename is atomic and fails if its name is taken, so everything is written in staging and renamed. */
final class HdfsStorage implements Storage {
    private static final Logger LOG = LoggerFactory.getLogger(HdfsStorage.class);

    /**
     * Unless the site or the user says otherwise. Hadoop's own defaults wait for ever for a name node's answer, 15
     * minutes for its connection, 4 minutes to read from a data node and 8 to write to one. Each of these bounds a
     * silence and not a transfer, so a file may take as long as it needs.
     */
    private static final Map<String, String> TIMEOUTS = Map.of(
            "ipc.client.rpc-timeout.ms", "30000",
            "ipc.client.connect.timeout", "10000",
            "ipc.client.connect.max.retries.on.timeouts", "2",
            "dfs.client.socket-timeout", "15000",
            "dfs.client.max.block.acquire.failures", "1",
            "dfs.datanode.socket.write.timeout", "30000");

    /** The client of one name node or name service. */
    static final class Cluster {
        private final DistributedFileSystem client = new DistributedFileSystem();
        private final Configuration configuration;
        private final Access access;

        Cluster(String authority, Access access) {
            this.access = access;
            this.configuration = configure(access);
            try {
                client().initialize(URI.create("hdfs://" + authority), configuration);
            } catch (IOException | IllegalArgumentException failure) {
                throw WeirException.unavailable(
                        "Cannot reach HDFS at " + authority + " (" + WeirException.rootMessage(failure)
                                + "). For a name service, set HADOOP_CONF_DIR.",
                        failure);
            }
        }

        DistributedFileSystem client() {
            Hadoop.logIn(configuration, access);
            return client;
        }

        void close() {
            try {
                client.close();
            } catch (IOException failure) {
                LOG.info("Could not close the HDFS client: {}", failure.toString());
            }
        }
    }

    private final Cluster cluster;
    private final Location scratch;

    HdfsStorage(Cluster cluster, Location scratch) {
        this.cluster = cluster;
        this.scratch = scratch;
    }

    static Configuration configure(Access access) {
        Configuration configuration = Hadoop.configure(new HdfsConfiguration(), access);
        TIMEOUTS.forEach((key, value) -> {
            String[] sources = configuration.getPropertySources(key);
            if (sources == null || sources[0].endsWith("-default.xml")) {
                configuration.set(key, value);
            }
        });
        return configuration;
    }

    @Override
    public Optional<byte[]> read(Location file) throws IOException {
        try (InputStream in = cluster.client().open(path(file))) {
            return Optional.of(in.readAllBytes());
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        }
    }

    @Override
    public SeekableByteChannel open(Location file, long bytes) {
        return new BlockChannel(bytes, (from, length) -> {
            try (FSDataInputStream in = cluster.client().open(path(file))) {
                byte[] block = new byte[length];
                in.readFully(from, block);
                return block;
            }
        });
    }

    @Override
    public boolean exists(Location file) throws IOException {
        return cluster.client().exists(path(file));
    }

    @Override
    public List<Item> list(Location directory) throws IOException {
        try {
            return Stream.of(cluster.client().listStatus(path(directory)))
                    .map(found -> new Item(
                            directory.resolve(found.getPath().getName()),
                            found.isDirectory(),
                            found.getLen(),
                            Instant.ofEpochMilli(found.getModificationTime())))
                    .toList();
        } catch (FileNotFoundException absent) {
            return List.of();
        }
    }

    @Override
    public OutputStream create(Location file) throws IOException {
        return cluster.client()
                .createFile(path(file))
                .recursive()
                .overwrite(false)
                .syncBlock()
                .build();
    }

    @Override
    public void put(Location file, byte[] content) throws IOException {
        rename(temporary(new ByteArrayInputStream(content)), file, Options.Rename.OVERWRITE);
    }

    @Override
    public boolean putIfAbsent(Location file, byte[] content) throws IOException {
        return rename(temporary(new ByteArrayInputStream(content)), file, Options.Rename.NONE);
    }

    @Override
    public boolean copy(Copy copy) throws IOException {
        if (exists(copy.target())) {
            return exists(copy.source());
        }
        Location temporary;
        try (InputStream in = cluster.client().open(path(copy.source()))) {
            temporary = temporary(in);
        } catch (IOException failure) {
            if (exists(copy.source())) {
                throw failure;
            }
            return false;
        }
        // The copy took time, in which another may have published the file and a compaction replaced it.
        if (!exists(copy.source())) {
            delete(temporary);
            return false;
        }
        rename(temporary, copy.target(), Options.Rename.NONE);
        return true;
    }

    @Override
    public void delete(Location file) throws IOException {
        cluster.client().delete(path(file), false);
    }

    @Override
    public void deleteIfEmpty(Location directory) throws IOException {
        try {
            delete(directory);
        } catch (PathIsNotEmptyDirectoryException | RemoteException refusal) {
            if (list(directory).isEmpty()) {
                throw refusal;
            }
        }
    }

    private Location temporary(InputStream content) throws IOException {
        Location file = scratch.resolve(UUID.randomUUID() + TableDirectory.TEMPORARY);
        try (OutputStream out = create(file)) {
            content.transferTo(out);
        }
        return file;
    }

    private boolean rename(Location temporary, Location target, Options.Rename mode) throws IOException {
        cluster.client().mkdirs(path(target.parent()));
        try {
            cluster.client().rename(path(temporary), path(target), mode);
            return true;
        } catch (FileAlreadyExistsException taken) {
            delete(temporary);
            return false;
        }
    }

    private static Path path(Location location) {
        return new Path(location.scheme(), location.authority(), location.path().isEmpty() ? "/" : location.path());
    }
}
