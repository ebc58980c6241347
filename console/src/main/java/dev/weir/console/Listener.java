package dev.weir.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.WeirException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Where the console listens, and the token that it asks for. Only on loopback may there be none. */
final class Listener {
    static final String TOKEN_VARIABLE = "WEIR_CONSOLE_TOKEN";

    private static final int SHORTEST_TOKEN = 16;

    private final InetAddress address;
    private final int port;
    private final @Nullable String token;

    private Listener(InetAddress address, int port, @Nullable String token) {
        this.address = address;
        this.port = port;
        this.token = token;
    }

    static Listener of(String host, int port, @Nullable String givenToken) {
        InetAddress address;
        try {
            address = InetAddress.getByName(host);
        } catch (UnknownHostException unknown) {
            throw WeirException.usage("--bind " + host + " is not an address of this machine.");
        }
        // A secret that was made from a file often ends in a line break.
        String token = givenToken == null || givenToken.isBlank() ? null : givenToken.strip();
        if (token == null ? !address.isLoopbackAddress() : token.length() < SHORTEST_TOKEN) {
            throw WeirException.usage("The console shows records, so beyond loopback it needs a token. Set "
                    + TOKEN_VARIABLE + " to at least " + SHORTEST_TOKEN + " random characters.");
        }
        return new Listener(address, port, token);
    }

    InetAddress address() {
        return address;
    }

    int port() {
        return port;
    }

    boolean hasToken() {
        return token != null;
    }

    boolean isToken(String offered) {
        return token != null && MessageDigest.isEqual(token.getBytes(UTF_8), offered.getBytes(UTF_8));
    }
}
