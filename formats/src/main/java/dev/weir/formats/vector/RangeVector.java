package dev.weir.formats.vector;

import java.util.Arrays;

/** A vector in which each row is a range of bytes or elements, and starts where the row before it ends. */
public abstract sealed class RangeVector extends Vector permits BytesVector, ListVector {
    int[] offsets = new int[INITIAL_CAPACITY + 1];

    public final int start(int row) {
        return offsets[row];
    }

    public final int end(int row) {
        return offsets[row + 1];
    }

    @Override
    final void grow(int capacity) {
        offsets = Arrays.copyOf(offsets, capacity + 1);
    }

    @Override
    final void fillNull(int row) {
        offsets[row + 1] = offsets[row];
    }
}
