package dev.weir.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** How several runs become one figure. */
final class Median {
    private Median() {}

    static <T> double of(List<T> runs, ToDoubleFunction<T> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
