package dev.weir.testbed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds ports for servers that must come back on the same one after they are killed. */
public final class Ports {
    /** Below those that the kernel gives to outgoing connections, so that none takes a port while its server is down. */
    private static final AtomicInteger NEXT =
            new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 40) * 300);

    private Ports() {}

    public static int free() {
        int port = NEXT.incrementAndGet();
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException taken) {
            return free();
        }
    }
}
