package dev.weir.cli.flink;

import java.util.ServiceLoader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcSystemLoader;
import org.apache.flink.runtime.rpc.exceptions.RpcLoaderException;

/**
 * Gives Flink its RPC system from the class path, if the launcher has put it there. Flink's own loader, which serves
 * otherwise, unpacks 20 MB at each start, and loads them in a way that keeps them out of a class archive.
 */
public final class InstalledRpcLoader implements RpcSystemLoader {
    /** Flink's own has 0, and the lowest is tried first. */
    @Override
    public int getLoadPriority() {
        return -1;
    }

    @Override
    public RpcSystem loadRpcSystem(Configuration configuration) throws RpcLoaderException {
        return ServiceLoader.load(RpcSystem.class, RpcSystem.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new RpcLoaderException("No RPC system is on the class path."));
    }
}
