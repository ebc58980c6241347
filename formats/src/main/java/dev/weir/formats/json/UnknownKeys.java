package dev.weir.formats.json;

import dev.weir.model.Counts;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the keys that no column has, by name, up to as many names as the ledger keeps. */
final class UnknownKeys {
    private static final int LONGEST_NAME = 200;

    /** One name's counter. {@link Keys} keeps it with the key, so that counting needs no look-up. */
    static final class Count {
        private long value;
    }

    private final Map<String, Count> counts = new HashMap<>();
    private long seen;

    void increment(@Nullable Count count) {
        seen++;
        if (count != null) {
            count.value++;
        }
    }

    /** How many unknown keys were seen in all, including those whose names found no room. */
    long seen() {
        return seen;
    }

    /** Null where there is no room for the name. */
    @Nullable
    Count count(String name) {
        if (counts.size() < Counts.MAX_NAMES && name.length() <= LONGEST_NAME) {
            counts.putIfAbsent(name, new Count());
        }
        return counts.get(name);
    }

    Map<String, Long> take() {
        Map<String, Long> taken = new TreeMap<>();
        counts.forEach((name, count) -> {
            if (count.value > 0) {
                taken.put(name, count.value);
                count.value = 0;
            }
        });
        return taken;
    }
}
