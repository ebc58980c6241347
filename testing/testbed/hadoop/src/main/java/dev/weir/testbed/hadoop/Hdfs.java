package dev.weir.testbed.hadoop;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** One name node and one data node, on loopback. */
public final class Hdfs {
    private Hdfs() {}

    public static void main(String[] arguments) throws IOException {
        Configuration configuration = new HdfsConfiguration();
        configuration.set("dfs.permissions.enabled", "false");
        Stream.of(arguments)
                .skip(2)
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> configuration.set(setting[0], setting[1]));
        new MiniDFSCluster.Builder(configuration, new File(arguments[0], "data"))
                .nameNodePort(Integer.parseInt(arguments[1]))
                .build()
                .waitActive();
        System.out.println("ready");
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }
}
