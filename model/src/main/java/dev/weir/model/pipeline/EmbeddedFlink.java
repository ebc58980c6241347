package dev.weir.model.pipeline;

import java.util.HashMap;
import java.util.Map;

/** The options of a Flink inside this process: small, and reachable from this machine only. */
public final class EmbeddedFlink {
    private static final String LOOPBACK = "127.0.0.1";

    public static final Map<String, String> ON_LOOPBACK = Map.ofEntries(
            Map.entry("rest.address", LOOPBACK),
            Map.entry("rest.bind-address", LOOPBACK),
            Map.entry("jobmanager.rpc.address", LOOPBACK),
            Map.entry("jobmanager.bind-host", LOOPBACK),
            Map.entry("taskmanager.host", LOOPBACK),
            Map.entry("taskmanager.bind-host", LOOPBACK),
            // Weir logs in to Kerberos by itself, in every process.
            Map.entry("security.delegation.tokens.enabled", "false"));

    private EmbeddedFlink() {}

    /** For Weir's own jobs. Their rows never cross the network, so it needs only room for messages. */
    public static Map<String, String> options(int slots) {
        Map<String, String> options = new HashMap<>(ON_LOOPBACK);
        options.put("taskmanager.numberOfTaskSlots", String.valueOf(slots));
        options.put("taskmanager.memory.network.min", (4 + slots / 2) + "mb");
        options.put("taskmanager.memory.network.max", (4 + slots / 2) + "mb");
        return options;
    }
}
