package dev.weir.model;

import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warnings from code that has no terminal at hand. They go to the log, and to this process's terminal if it has one. */
public final class Notices {
    private static final Logger LOG = LoggerFactory.getLogger(Notices.class);

    private static volatile Consumer<String> terminal = notice -> {};

    private Notices() {}

    public static void showOn(Consumer<String> shown) {
        terminal = shown;
    }

    public static void warn(String notice) {
        LOG.warn("{}", notice);
        terminal.accept(notice);
    }
}
