package dev.weir.ingest.flink;

import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.job.RunMonitor;
import dev.weir.ingest.job.Services;
import dev.weir.ingest.read.Dispatcher;
import dev.weir.ingest.read.EpochOpener;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Dispatcher} for each attempt. Flink keeps an enumerator when tasks restart, so an attempt is taken to
 * begin when the last reader registers, and to end when Flink gives any reader's splits back.
 */
final class DispatchingEnumerator implements SplitEnumerator<LedgerSource.Nothing, LedgerSource.Nothing> {
    private static final long LOOK_EVERY_MILLIS = 100;
    private static final Duration SOONEST_SURVEY = Duration.ofSeconds(1);
    private static final Duration LATEST_SURVEY = Duration.ofSeconds(10);

    private static final class Attempt {
        private final Dispatcher dispatcher;
        private final int[] sent;
        private final int[] caughtUpWith;
        private volatile Instant nextSurvey = Instant.MIN;
        private boolean isSettled;

        Attempt(Dispatcher dispatcher, int readers) {
            this.dispatcher = dispatcher;
            this.sent = new int[readers];
            this.caughtUpWith = new int[readers];
        }
    }

    private record Survey(Attempt attempt, List<Dispatcher.Order> orders, boolean isSettled) {}

    private final JobSpec spec;
    private final SplitEnumeratorContext<LedgerSource.Nothing> context;
    private final Services services;
    private final RunMonitor monitor;
    private final Duration surveyInterval;
    private volatile @Nullable Attempt attempt;

    DispatchingEnumerator(JobSpec spec, SplitEnumeratorContext<LedgerSource.Nothing> context) {
        this.spec = spec;
        this.context = context;
        this.services = new Services(spec.pipeline());
        this.monitor = RunMonitor.of(spec.run());
        this.surveyInterval = Stream.of(SOONEST_SURVEY, spec.tick(), LATEST_SURVEY)
                .sorted()
                .toList()
                .get(1);
    }

    @Override
    public void start() {
        context.callAsync(this::surveyIfDue, this::act, 0, LOOK_EVERY_MILLIS);
    }

    @Override
    public void addReader(int reader) {
        int readers = context.currentParallelism();
        if (context.registeredReaders().size() == readers) {
            List<EpochOpener> tables = spec.tables(services.catalog()).stream()
                    .map(table -> new EpochOpener(table, services.topics(), spec.run(), InstantSource.system()))
                    .toList();
            attempt =
                    new Attempt(new Dispatcher(spec, tables, services.topics(), services.threads(), readers), readers);
        }
    }

    @Override
    public void addSplitsBack(List<LedgerSource.Nothing> splits, int reader) {
        attempt = null;
    }

    @Override
    public void handleSourceEvent(int reader, SourceEvent event) {
        Attempt current = attempt;
        if (current != null && event instanceof Events.CaughtUp caughtUp) {
            current.caughtUpWith[reader] = caughtUp.instructions();
        } else if (current != null && event instanceof Events.Halted halted) {
            current.dispatcher.halted(halted.table(), halted.epoch());
        }
    }

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {}

    @Override
    public LedgerSource.Nothing snapshotState(long checkpoint) {
        return LedgerSource.Nothing.INSTANCE;
    }

    @Override
    public void close() {
        services.close();
    }

    /** Runs on Flink's worker thread, as it blocks. */
    private Optional<Survey> surveyIfDue() throws IOException {
        Attempt current = attempt;
        if (current == null || Instant.now().isBefore(current.nextSurvey) || monitor.isStopRequested()) {
            return Optional.empty();
        }
        List<Dispatcher.Order> orders = current.dispatcher.survey(Instant.now());
        current.nextSurvey = Instant.now().plus(surveyInterval);
        return Optional.of(new Survey(current, orders, current.dispatcher.isSettled()));
    }

    /** Sends a survey's instructions to the readers. Runs on Flink's coordinator thread, as the overridden methods do. */
    private void act(Optional<Survey> result, @Nullable Throwable failure) {
        if (failure != null) {
            throw Failures.toFlink(monitor, failure);
        }
        Attempt current = attempt;
        if (current == null || context.registeredReaders().size() < context.currentParallelism()) {
            return;
        }
        result.filter(survey -> survey.attempt().equals(current)).ifPresent(survey -> {
            current.isSettled = survey.isSettled();
            for (Dispatcher.Order order : survey.orders()) {
                current.sent[order.reader()]++;
                context.sendEventToSourceReader(order.reader(), new Events.Follow(order.instruction()));
            }
        });
        // All readers end together: Flink fails a job that sends an event to a task that has finished.
        if (monitor.isStopRequested()
                || (spec.untilCaughtUp() && current.isSettled && Arrays.equals(current.sent, current.caughtUpWith))) {
            attempt = null;
            IntStream.range(0, context.currentParallelism()).forEach(context::signalNoMoreSplits);
        }
    }
}
