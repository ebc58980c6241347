/** What Weir asks Kafka about topics, apart from reading them. */
@NullMarked
package dev.weir.ingest.kafka;

import org.jspecify.annotations.NullMarked;
