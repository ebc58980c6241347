package dev.weir.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.catalog.hive.metastore.Transactions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Stands between one process and its storage and metastore, to end it or hold it before a chosen call. */
final class Faults {
    /** An error, so that nothing on its way up can tidy as a killed process could not. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1L;
    }

    static final class LostAnswer extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    interface Step {
        void run() throws IOException;
    }

    private static final int FEWEST_CALLS = 10;
    private static final Set<String> READS = Set.of(
            "read",
            "open",
            "exists",
            "list",
            "table",
            "locations",
            "partitions",
            "bucketedOtherwise",
            "transactions",
            "currentMetadata");

    private Predicate<String> isCounted = method -> true;

    private Consumer<String> beforeCall = call -> {};
    private BooleanSupplier isArmed = () -> true;
    private int calls;
    private int target;
    private boolean hasStruck;
    private boolean losesAnswer;
    private boolean strikesMetadata;

    static Faults none() {
        return new Faults();
    }

    /** The process dies before the call with this number, counted from 1. */
    static Faults crashAt(int number) {
        Faults faults = new Faults();
        faults.target = number;
        return faults.crashWhen(call -> faults.calls == number);
    }

    /** As {@link #crashAt}, but calls that only read are not counted. */
    static Faults crashAtChange(int number) {
        Faults faults = crashAt(number);
        faults.isCounted = method -> !READS.contains(method);
        return faults;
    }

    /** The process dies before the first call whose method and arguments match. */
    static Faults crashBefore(String regex) {
        return new Faults().crashWhen(Pattern.compile(regex).asPredicate());
    }

    /** The call with this number has its effect, but the process gets a failure in place of its answer. */
    static Faults loseAnswerAt(int number) {
        Faults faults = new Faults();
        faults.target = number;
        faults.losesAnswer = true;
        return faults;
    }

    /** Something else happens while the process stands before the call with this number. */
    static Faults pauseAt(int number, Step meanwhile) {
        Faults faults = new Faults();
        faults.target = number;
        faults.beforeCall = call -> {
            if (faults.calls == number) {
                faults.hasStruck = true;
                run(meanwhile);
            }
        };
        return faults;
    }

    /** Something else happens while the process stands before the first call whose method and arguments match. */
    static Faults pauseBefore(String regex, Step meanwhile) {
        Faults faults = new Faults();
        faults.beforeCall = call -> {
            if (!faults.hasStruck && Pattern.compile(regex).matcher(call).find()) {
                faults.hasStruck = true;
                run(meanwhile);
            }
        };
        return faults;
    }

    static Faults recording(List<String> calls) {
        Faults faults = new Faults();
        faults.beforeCall = calls::add;
        return faults;
    }

    static Faults beforeEachCall(Step meanwhile) {
        Faults faults = new Faults();
        faults.beforeCall = call -> run(meanwhile);
        return faults;
    }

    /** The calls with which Iceberg's library reads and writes its own files are struck too. */
    Faults withMetadata() {
        strikesMetadata = true;
        return this;
    }

    boolean strikesMetadata() {
        return strikesMetadata;
    }

    boolean hasStruck() {
        return hasStruck;
    }

    /** Whether a sweep over every call has gone past the last. One that struck at next to no call has proved nothing, and fails. */
    boolean endsSweep() {
        assertThat(hasStruck || target > FEWEST_CALLS)
                .as("the sweep ended after %d faults", target - 1)
                .isTrue();
        return !hasStruck;
    }

    /** Calls are counted, and struck, only while this holds. */
    Faults onlyWhile(BooleanSupplier condition) {
        isArmed = condition;
        return this;
    }

    <T> T around(Class<T> type, T real) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.isDefault()) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    synchronized (this) {
                        if (isArmed.getAsBoolean()) {
                            calls += isCounted.test(method.getName()) ? 1 : 0;
                            beforeCall.accept(method.getName() + Arrays.toString(arguments));
                        }
                    }
                    try {
                        Object answer = method.invoke(real, arguments);
                        if (losesAnswer && calls == target && !hasStruck) {
                            hasStruck = true;
                            throw new LostAnswer();
                        }
                        return answer instanceof Optional<?> inner
                                        && inner.orElse(null) instanceof Transactions transactions
                                ? Optional.of(around(Transactions.class, transactions))
                                : answer;
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                }));
    }

    /** Runs a process that must die. */
    static void dying(Step process) {
        assertThat(Stream.iterate(catchThrowable(process::run), Objects::nonNull, Throwable::getCause))
                .as("the process crashes")
                .anyMatch(Crash.class::isInstance);
    }

    /** Runs the process, which may die, or fail for a lost answer. */
    static void surviving(Step process) {
        try {
            run(process);
        } catch (RuntimeException | Crash failure) {
            if (Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                    .noneMatch(cause -> cause instanceof Crash || cause instanceof LostAnswer)) {
                throw failure;
            }
        }
    }

    private Faults crashWhen(Predicate<String> isFatal) {
        beforeCall = call -> {
            hasStruck |= isFatal.test(call);
            if (hasStruck) {
                throw new Crash();
            }
        };
        return this;
    }

    private static void run(Step step) {
        try {
            step.run();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
