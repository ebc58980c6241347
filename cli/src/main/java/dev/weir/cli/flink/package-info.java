/** What the embedded Flink finds as a service. */
@NullMarked
package dev.weir.cli.flink;

import org.jspecify.annotations.NullMarked;
