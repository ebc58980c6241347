package dev.weir.testbed.pulsar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.apache.bookkeeper.conf.ServerConfiguration;
import org.apache.pulsar.broker.PulsarService;
import org.apache.pulsar.broker.ServiceConfiguration;
import org.apache.pulsar.client.admin.PulsarAdmin;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.common.policies.data.ClusterData;
import org.apache.pulsar.common.policies.data.TenantInfo;
import org.apache.pulsar.metadata.bookkeeper.BKCluster;

/** Runs as {@code PulsarBroker DIRECTORY PORT FILE}: a broker and one bookie on loopback, with the file's lines in the topic {@code orders}. */
public final class PulsarBroker {
    private static final String LOOPBACK = "127.0.0.1";

    private PulsarBroker() {}

    public static void main(String[] arguments) throws Exception {
        String metadata = "memory:pulsar";
        ServerConfiguration bookie = new ServerConfiguration()
                .setAllowLoopback(true)
                .setListeningInterface("lo")
                .setAdvertisedAddress(LOOPBACK)
                .setJournalSyncData(false)
                .setDiskUsageThreshold(0.9999f)
                .setDiskUsageWarnThreshold(0.999f);
        BKCluster.builder()
                .baseServerConfiguration(bookie)
                .metadataServiceUri(metadata)
                .numBookies(1)
                .dataDir(arguments[0] + "/bookie")
                .build();

        ServiceConfiguration settings = new ServiceConfiguration();
        settings.setClusterName("test");
        settings.setMetadataStoreUrl(metadata);
        settings.setBindAddress(LOOPBACK);
        settings.setAdvertisedAddress(LOOPBACK);
        settings.setBrokerServicePort(Optional.of(Integer.parseInt(arguments[1])));
        settings.setWebServicePort(Optional.of(0));
        settings.setManagedLedgerDefaultEnsembleSize(1);
        settings.setManagedLedgerDefaultWriteQuorum(1);
        settings.setManagedLedgerDefaultAckQuorum(1);
        settings.setLoadBalancerEnabled(false);
        PulsarService broker = new PulsarService(settings);
        broker.start();

        PulsarAdmin admin = broker.getAdminClient();
        admin.clusters()
                .createCluster(
                        "test",
                        ClusterData.builder()
                                .serviceUrl(broker.getWebServiceAddress())
                                .brokerServiceUrl(broker.getBrokerServiceUrl())
                                .build());
        admin.tenants()
                .createTenant(
                        "public",
                        TenantInfo.builder().allowedClusters(Set.of("test")).build());
        admin.namespaces().createNamespace("public/default");
        try (Producer<byte[]> producer =
                broker.getClient().newProducer().topic("orders").create()) {
            // A topic keeps only what some subscription has yet to read.
            admin.topics().createSubscription("orders", "keeper", org.apache.pulsar.client.api.MessageId.earliest);
            for (String line : Files.readAllLines(Path.of(arguments[2]))) {
                producer.send(line.getBytes(UTF_8));
            }
        }
        System.out.println("ready");
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }
}
