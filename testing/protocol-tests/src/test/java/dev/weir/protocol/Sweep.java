package dev.weir.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Tries a fault at one call after another. Rewrites make hundreds of calls, so only {@code -Dweir.long=true} tries each. */
final class Sweep {
    /** Of the sweeps that {@link SparkWatch} can follow. */
    static final String TAG = "rewrite-crashes";

    static final boolean IS_LONG = Boolean.getBoolean("weir.long");

    /** A prime, so that it does not fall in step with a loop. */
    private static final int STRIDE = IS_LONG || SparkWatch.IS_ON ? 1 : 29;

    /** For the sweeps of other work that take longest. */
    private static final int SHORT_STRIDE = IS_LONG ? 1 : 5;

    interface Story {
        /** Returns the faults that it has run with. */
        Faults tell(int call) throws IOException;
    }

    private Sweep() {}

    /** Under Spark only the calls that may change something count: a crash before a read leaves what a crash before the next change does. */
    static Faults crashAt(int call) {
        return (SparkWatch.IS_ON ? Faults.crashAtChange(call) : Faults.crashAt(call)).withMetadata();
    }

    /** The first call for one of several sweeps of the same work, so that between them they miss few. */
    static int first(int sweep) {
        return 1 + sweep % SHORT_STRIDE;
    }

    static int after(int call) {
        return call + SHORT_STRIDE;
    }

    static void over(Story story) throws IOException {
        int struck = 0;
        for (int call = 1 + STRIDE / 3; ; call += STRIDE, struck++) {
            try {
                if (story.tell(call).endsSweep()) {
                    break;
                }
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("with a fault at call " + call, failure);
            }
        }
        assertThat(struck).as("faults that struck").isPositive();
        if (SparkWatch.IS_ON) {
            System.out.printf("%d crashes, %d queries%n", struck, SparkWatch.QUERIES.getAndSet(0));
        }
    }
}
