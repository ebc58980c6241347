package dev.weir.cli.terminal;

import dev.weir.model.WeirException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop. A shutdown hook would not do: Flink's and Hadoop's own hooks would
 * take the job apart while it makes its last commit. The JDK's class for signals is reached by reflection, since the
 * compiler warns of it in a way that cannot be silenced.
 */
public final class Interrupts implements AutoCloseable {
    private final Map<String, Object> previous = new HashMap<>();
    private final AtomicBoolean isRequested = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private Interrupts() {}

    /** Calls {@code stop} at the first signal. The process exits at a second, or if still open after the patience. */
    public static Interrupts handle(Duration patience, Runnable stop) {
        Interrupts interrupts = new Interrupts();
        for (String signal : List.of("INT", "TERM")) {
            interrupts.previous.put(signal, install(signal, handler(() -> interrupts.receive(patience, stop))));
        }
        return interrupts;
    }

    @Override
    public void close() {
        closed.complete(null);
        previous.forEach(Interrupts::install);
    }

    private void receive(Duration patience, Runnable stop) {
        if (!isRequested.getAndSet(true)) {
            stop.run();
            if (closed.thenApply(done -> true)
                    .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join()) {
                return;
            }
        }
        System.err.println("\nweir: stopped without finishing. The next run goes on from the last commit.");
        System.exit(WeirException.Kind.UNAVAILABLE.exitStatus());
    }

    private static Object handler(Runnable action) {
        return Proxy.newProxyInstance(
                Interrupts.class.getClassLoader(),
                new Class<?>[] {jdkClass("SignalHandler")},
                (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.invoke(action, arguments);
                    }
                    action.run();
                    return null;
                });
    }

    /** Returns the handler that it replaces. */
    private static Object install(String name, Object handler) {
        try {
            Class<?> signal = jdkClass("Signal");
            Method handle = signal.getMethod("handle", signal, jdkClass("SignalHandler"));
            return handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("cannot handle SIG" + name, failure);
        }
    }

    private static Class<?> jdkClass(String name) {
        try {
            return Class.forName("sun.misc." + name);
        } catch (ClassNotFoundException absent) {
            throw new LinkageError("this Java lacks the module jdk.unsupported", absent);
        }
    }
}
