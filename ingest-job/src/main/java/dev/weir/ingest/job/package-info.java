/** What every part of a run of the streaming job shares: its description, its connections and its monitor. */
@NullMarked
package dev.weir.ingest.job;

import org.jspecify.annotations.NullMarked;
