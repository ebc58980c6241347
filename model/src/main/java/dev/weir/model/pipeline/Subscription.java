package dev.weir.model.pipeline;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's topics: those that are listed, and any whose whole name matches the pattern. */
public record Subscription(List<String> names, @Nullable Pattern pattern) {
    static final Subscription NONE = new Subscription(List.of(), null);

    public boolean includes(String topic) {
        return names.contains(topic)
                || (pattern != null && pattern.matcher(topic).matches());
    }

    public boolean isOneTopic() {
        return names.size() == 1 && pattern == null;
    }
}
