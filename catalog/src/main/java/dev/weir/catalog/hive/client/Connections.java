package dev.weir.catalog.hive.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Notices;
import dev.weir.model.Parallel;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Access;
import dev.weir.storage.Hadoop;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool of Hive's clients, each of which serves one thread at a time. */
public final class Connections implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);

    /** How long a new connection may take. A frozen server accepts one, and then never answers. */
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);

    /** A call may rightly take up to the socket's time-out, but after this long the user is told what is awaited. */
    private static final Duration WARN_AFTER = Duration.ofSeconds(15);

    private static @Nullable Configuration defaults;

    private final String uris;
    private final Configuration configuration;
    private final Queue<IMetaStoreClient> idle = new ConcurrentLinkedQueue<>();
    private final Access access;

    public Connections(String uris, Access access) {
        this.access = access;
        this.uris = uris;
        configuration = newConfiguration();
        // By their Hive names, which yield to the same option under either name in the pipeline file.
        configuration.set(ConfVars.THRIFT_CONNECTION_RETRIES.getHiveName(), "1");
        configuration.set(ConfVars.CLIENT_CONNECT_RETRY_DELAY.getHiveName(), "0s");
        configuration.set(ConfVars.CLIENT_SOCKET_TIMEOUT.getHiveName(), "60s");
        configuration.set(ConfVars.CAPABILITY_CHECK.getHiveName(), "false");
        Hadoop.configure(configuration, access);
    }

    /** @param purpose what the call is for, such as "create table web.clicks" */
    public <T> T call(String purpose, FailableFunction<IMetaStoreClient, T, TException> call) {
        try {
            IMetaStoreClient used = idle.poll();
            if (used != null) {
                try {
                    return callAndKeep(used, purpose, call);
                } catch (TTransportException failure) {
                    close();
                    // Any other failure may only mean that the server closed the connection while it was idle.
                    if (failure.getCause() instanceof SocketTimeoutException) {
                        throw failure;
                    }
                }
            }
            return callAndKeep(connectToAny(), purpose, call);
        } catch (TTransportException failure) {
            throw unreachable(failure, WeirException.rootMessage(failure));
        } catch (TException failure) {
            throw WeirException.unavailable(
                    "The metastore at " + uris + " could not " + purpose + ": " + WeirException.rootMessage(failure),
                    failure);
        }
    }

    @Override
    public void close() {
        for (IMetaStoreClient client = idle.poll(); client != null; client = idle.poll()) {
            client.close();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the notice cannot fail
    private <T> T callAndKeep(
            IMetaStoreClient client, String purpose, FailableFunction<IMetaStoreClient, T, TException> call)
            throws TException {
        CompletableFuture<Boolean> isAnswered =
                new CompletableFuture<Boolean>().completeOnTimeout(false, WARN_AFTER.toSeconds(), TimeUnit.SECONDS);
        isAnswered.thenAccept(answered -> {
            if (!answered) {
                Notices.warn("Waiting for the metastore at " + uris + " to " + purpose + ". It has not answered for "
                        + WARN_AFTER.toSeconds() + " seconds.");
            }
        });
        try {
            T result = call.apply(client);
            idle.add(client);
            return result;
        } catch (TException | RuntimeException failure) {
            client.close();
            throw failure;
        } finally {
            isAnswered.complete(true);
        }
    }

    /** A copy, as making one parses Hadoop's long files of defaults. The original must not hold on to a job's class loader. */
    private static synchronized Configuration newConfiguration() {
        if (defaults == null) {
            defaults = MetastoreConf.newMetastoreConf();
            defaults.setClassLoader(Connections.class.getClassLoader());
        }
        Configuration copy = new Configuration(defaults);
        copy.setClassLoader(requireNonNullElse(Thread.currentThread().getContextClassLoader(), copy.getClassLoader()));
        return copy;
    }

    /** Tries each address in turn, in random order. */
    private IMetaStoreClient connectToAny() {
        List<String> addresses = new ArrayList<>(List.of(uris.split(",")));
        Collections.shuffle(addresses);
        for (String uri : addresses.subList(1, addresses.size())) {
            try {
                return connectInTime(uri);
            } catch (WeirException unreachable) {
                LOG.info("Trying another metastore than {}: {}", uri, unreachable.getMessage());
            }
        }
        return connectInTime(addresses.get(0));
    }

    /** Hive's client has one time-out for connecting and for the longest call, so this waits on a thread of its own. */
    @SuppressWarnings("FutureReturnValueIgnored") // a connection that comes too late is only closed
    private IMetaStoreClient connectInTime(String uri) {
        ExecutorService thread = Parallel.threads("weir-metastore-connect", 1);
        CompletableFuture<IMetaStoreClient> client = CompletableFuture.supplyAsync(() -> connect(uri), thread);
        thread.shutdown();
        try {
            return client.get(CONNECT_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException failure) {
            throw WeirException.of(requireNonNull(failure.getCause()));
        } catch (TimeoutException | InterruptedException failure) {
            client.thenAccept(IMetaStoreClient::close);
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw unreachable(failure, "no answer in " + CONNECT_TIMEOUT.toSeconds() + " seconds");
        }
    }

    private IMetaStoreClient connect(String uri) {
        Configuration one = new Configuration(configuration);
        MetastoreConf.setVar(one, ConfVars.THRIFT_URIS, uri);
        Hadoop.logIn(configuration, access);
        HiveMetaStoreClient client;
        try {
            client = new HiveMetaStoreClient(one, null, false);
        } catch (MetaException failure) {
            // Its message is a sentence and then a stack trace; the first line ends with the reason.
            throw unreachable(
                    failure, WeirException.rootMessage(failure).replaceFirst("^.*\\.(\\w+Exception: )", "$1"));
        }
        try {
            CatalogPrefixes.leaveOutIfUnknown(client);
            return client;
        } catch (TException failure) {
            client.close();
            throw unreachable(failure, WeirException.rootMessage(failure));
        }
    }

    private WeirException unreachable(Exception failure, String reason) {
        return WeirException.unavailable(
                "Cannot reach the metastore at " + uris + " (" + reason
                        + "). Check that it is running, and `metastore` in the pipeline file.",
                failure);
    }
}
