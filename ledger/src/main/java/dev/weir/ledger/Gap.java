package dev.weir.ledger;

import org.jspecify.annotations.Nullable;

/**
 * Records of a topic that can no longer be read.
 *
 * @param resumeAt where reading of the Kafka partition could resume; null if the topic is gone
 */
public record Gap(String topic, @Nullable Position resumeAt, String description) {
    public Gap(Position resumeAt, String description) {
        this(resumeAt.topic(), resumeAt, description);
    }
}
