package dev.weir.model.pipeline;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** How to reach Kafka. */
public record KafkaSettings(String bootstrapServers, Map<String, String> properties) {
    /** A warning for each property that is not among the known ones. */
    public List<String> propertiesOtherThan(Set<String> known) {
        return properties.keySet().stream()
                .filter(key -> !known.contains(key))
                .map(key -> "Kafka's client does not know " + key
                        + " under kafka.properties, so only a plug-in could use it. The nearest that it knows is "
                        + Section.nearest(key, known) + ".")
                .toList();
    }

    /** Leaves out the properties, which may hold secrets. */
    @Override
    public String toString() {
        return "Kafka at " + bootstrapServers;
    }
}
