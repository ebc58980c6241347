package dev.weir.formats.parquet;

import dev.weir.formats.bytes.RunningHash;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.apache.parquet.column.ColumnDescriptor;
import org.jspecify.annotations.Nullable;

/** A hash of a leaf column's levels and values that is the same wherever its pages are cut. */
final class ColumnHash {
    private final int maxDefinition;
    private final RunningHash repetition = new RunningHash();
    private final RunningHash definition = new RunningHash();
    private final RunningHash numbers = new RunningHash();
    private final CRC32C bytes = new CRC32C();
    private long slots;

    ColumnHash(ColumnDescriptor column) {
        this.maxDefinition = column.getMaxDefinitionLevel();
    }

    void add(Page page) {
        addLevels(page.repetition(), 0, page.slots(), repetition);
        addLevels(page.definition(), maxDefinition, page.slots(), definition);
        slots += page.slots();
        int count = page.values().size();
        if (page.values() instanceof BytesVector values) {
            bytes.update(values.bytes(), 0, values.start(count));
            for (int row = 0; row < count; row++) {
                numbers.add(values.length(row));
            }
        } else {
            long[] values = ((LongVector) page.values()).values();
            for (int row = 0; row < count; row++) {
                numbers.add(values[row]);
            }
        }
    }

    void addTo(RunningHash whole) {
        LongStream.of(slots, repetition.value(), definition.value(), numbers.value(), bytes.getValue())
                .forEach(whole::add);
    }

    private void addLevels(int @Nullable [] levels, int usual, int count, RunningHash hash) {
        for (int slot = 0; levels != null && slot < count; slot++) {
            if (levels[slot] != usual) {
                hash.add((slots + slot) << Byte.SIZE | levels[slot]);
            }
        }
    }
}
