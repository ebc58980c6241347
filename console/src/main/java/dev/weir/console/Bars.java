package dev.weir.console;

import dev.weir.model.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A bar chart in a box that is 100 high, and as wide as it has bars. */
record Bars(List<Bar> bars, int width, String from, String to, String peak) {
    private static final int FULL = 100;

    record Bar(int x, long y, long height, String label, String value) {}

    static Bars of(Map<String, Long> values) {
        long peak = Collections.max(values.values());
        List<Bar> bars = new ArrayList<>();
        values.forEach((label, value) -> {
            long height = value == 0 ? 0 : Math.max(1, value * FULL / peak);
            bars.add(new Bar(bars.size(), FULL - height, height, label, Words.number(value)));
        });
        return new Bars(
                bars,
                bars.size(),
                bars.get(0).label(),
                bars.get(bars.size() - 1).label(),
                Words.number(peak));
    }
}
