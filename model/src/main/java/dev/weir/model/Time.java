package dev.weir.model;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** A clock that can be waited on. */
public interface Time extends InstantSource {
    Time SYSTEM = new Time() {
        @Override
        public Instant instant() {
            return Instant.now();
        }

        @Override
        public void sleep(Duration duration) throws IOException {
            try {
                Thread.sleep(Math.max(0, duration.toMillis()) + 1);
            } catch (InterruptedException interruption) {
                Thread.currentThread().interrupt();
                throw new IOException("interrupted", interruption);
            }
        }
    };

    void sleep(Duration duration) throws IOException;
}
