/** A real Pulsar, made of its makers' libraries. */
@NullMarked
package dev.weir.testbed.pulsar;

import org.jspecify.annotations.NullMarked;
