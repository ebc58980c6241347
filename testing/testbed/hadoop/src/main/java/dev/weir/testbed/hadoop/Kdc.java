package dev.weir.testbed.hadoop;

import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.minikdc.MiniKdc;

/** A Kerberos server for the realm EXAMPLE.COM. It writes {@code krb5.conf}, {@code servers.keytab} and {@code weir.keytab}. */
public final class Kdc {
    private Kdc() {}

    public static void main(String[] arguments) throws Exception {
        File directory = new File(arguments[0]);
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        settings.setProperty(MiniKdc.KDC_PORT, arguments[1]);
        Stream.of(arguments)
                .skip(2)
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> settings.setProperty(setting[0], setting[1]));
        MiniKdc kdc = new MiniKdc(settings, directory);
        kdc.start();
        kdc.createPrincipal(
                new File(directory, "servers.keytab"), "hive/localhost", "hdfs/localhost", "HTTP/localhost");
        kdc.createPrincipal(new File(directory, "weir.keytab"), "weir");
        Files.copy(kdc.getKrb5conf().toPath(), directory.toPath().resolve("krb5.conf"));
        System.out.println("ready");
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }
}
