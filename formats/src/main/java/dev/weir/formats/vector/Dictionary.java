package dev.weir.formats.vector;

import dev.weir.formats.bytes.Bytes;

/** The distinct values of a column chunk, numbered in the order in which they came. */
public abstract sealed class Dictionary {
    private static final int EMPTY = 0;

    /** Open addressing. A slot holds a value's hash above its id plus one. */
    private long[] slots = new long[64];

    /** The values by id. */
    public abstract Vector entries();

    /** Looks up or adds {@code values[from, to)}, and writes their ids to the same places in {@code ids}. */
    public abstract void encode(Vector values, int from, int to, int[] ids);

    public final long allocatedBytes() {
        return entries().allocatedBytes() + (long) slots.length * Long.BYTES;
    }

    final int firstSlot(int hash) {
        return hash & (slots.length - 1);
    }

    final int nextSlot(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    final boolean isEmpty(int slot) {
        return slots[slot] == EMPTY;
    }

    /** The id in a slot if its hash is this one, or else -1. */
    final int candidate(int slot, int hash) {
        return (int) (slots[slot] >>> Integer.SIZE) == hash ? (int) slots[slot] - 1 : -1;
    }

    /** Gives an empty slot to the entry that was appended last, and returns its id. */
    final int occupy(int slot, int hash) {
        int count = entries().size();
        slots[slot] = (long) hash << Integer.SIZE | count;
        if (count * 2 > slots.length) {
            grow();
        }
        return count - 1;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long taken : old) {
            if (taken != EMPTY) {
                int slot = firstSlot((int) (taken >>> Integer.SIZE));
                while (!isEmpty(slot)) {
                    slot = nextSlot(slot);
                }
                slots[slot] = taken;
            }
        }
    }

    public static final class OfLongs extends Dictionary {
        private final LongVector entries = new LongVector();

        @Override
        public LongVector entries() {
            return entries;
        }

        @Override
        public void encode(Vector vector, int from, int to, int[] ids) {
            long[] values = ((LongVector) vector).values();
            for (int row = from; row < to; row++) {
                ids[row] = idOf(values[row]);
            }
        }

        private int idOf(long value) {
            int hash = Bytes.hash(value);
            int slot = firstSlot(hash);
            for (; !isEmpty(slot); slot = nextSlot(slot)) {
                int id = candidate(slot, hash);
                if (id >= 0 && entries.get(id) == value) {
                    return id;
                }
            }
            entries.append(value);
            return occupy(slot, hash);
        }
    }

    public static final class OfBytes extends Dictionary {
        private final BytesVector entries = new BytesVector();

        @Override
        public BytesVector entries() {
            return entries;
        }

        @Override
        public void encode(Vector vector, int from, int to, int[] ids) {
            BytesVector values = (BytesVector) vector;
            for (int row = from; row < to; row++) {
                ids[row] = idOf(values.bytes(), values.start(row), values.end(row));
            }
        }

        public int idOf(byte[] bytes, int from, int to) {
            int hash = Bytes.hash(bytes, from, to);
            int slot = firstSlot(hash);
            for (; !isEmpty(slot); slot = nextSlot(slot)) {
                int id = candidate(slot, hash);
                if (id >= 0
                        && entries.length(id) == to - from
                        && Bytes.equal(entries.bytes(), entries.start(id), bytes, from, to - from)) {
                    return id;
                }
            }
            entries.append(bytes, from, to);
            return occupy(slot, hash);
        }
    }
}
