/** Debezium's change events and Kafka Connect's envelope, in JSON. Their rows go on to the JSON decoder. */
@NullMarked
package dev.weir.formats.debezium;

import org.jspecify.annotations.NullMarked;
