package dev.weir.formats.datum;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.NestedValues;
import dev.weir.formats.Rejection;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * The values of one record, as numbered nodes in flat arrays that serve record after record. The first node is the record
 * itself, and the nodes inside an array, a map or a record follow it. Text and bytes stay where they are, and are not copied.
 */
@SuppressWarnings("EnumOrdinal") // a kind is packed beside other numbers, and never leaves this process
public final class Datum {
    public enum Kind {
        NULL,
        BOOLEAN,
        LONG,
        FLOAT,
        DOUBLE,
        /** An unscaled number and its scale. */
        DECIMAL,
        BIG_DECIMAL,
        /** Valid UTF-8. */
        TEXT,
        BYTES,
        /** Days since 1970. */
        DATE,
        /** Seconds since 1970, and nanoseconds. */
        INSTANT,
        /** As an instant, but on a clock whose zone is not known. */
        WALL_CLOCK,
        ARRAY,
        /** Its keys and values take turns. */
        MAP,
        /** It has a value for each of its names. */
        RECORD
    }

    public static final int MAX_DEPTH = 200;

    /** Values that take no bytes, such as nulls, can make a short record stand for any amount. A map's key is a node too. */
    static final int MAX_NODES = 1 << 21;

    private static final int MAX_DECIMAL_BYTES = 64;
    private static final int MAX_UNKNOWN_FIELDS = 100;
    private static final Kind[] KINDS = Kind.values();
    private static final long KIND_BITS = 0xFF;
    private static final int SPAN_SHIFT = Byte.SIZE;
    private static final int INITIAL_NODES = 64;
    private static final int KEPT_NODES = 1 << 14;

    private final Set<String> unknownFields = new HashSet<>();
    private final NestedValues nestedValues = new NestedValues();
    /** Each node's detail, above how many nodes it takes with those inside it, above its kind. */
    private long[] shapes = new long[0];

    private long[] numbers = new long[0];

    private Object[] objects = new Object[0];
    private int size;
    private int depth;
    private long madeBytes;

    public static Rejection tooDeep() {
        return Rejection.ofRecord("nested too deeply: over " + MAX_DEPTH + " levels");
    }

    static Rejection tooLong() {
        return Rejection.ofRecord("the record is over " + (DatumJson.MAX_BYTES >> 20) + " MB when it is spelled out");
    }

    public void clear() {
        size = 0;
        depth = 0;
        madeBytes = 0;
        nestedValues.reset();
        if (!unknownFields.isEmpty()) {
            unknownFields.clear();
        }
        if (shapes.length > KEPT_NODES) {
            resize(INITIAL_NODES);
        }
    }

    /** Adds a value of any kind that has one number. A float or a double is its bits. */
    public void add(Kind kind, long number) throws Rejection {
        add(kind, number, 0);
    }

    /** Adds a decimal with its scale, or a time with its nanoseconds. */
    public void add(Kind kind, long number, int detail) throws Rejection {
        int node = append(kind, detail);
        numbers[node] = number;
    }

    /** Adds text or bytes. */
    public void add(Kind kind, byte[] bytes, int from, int to) throws Rejection {
        int node = append(kind, to);
        objects[node] = bytes;
        numbers[node] = from;
    }

    public void addNull() throws Rejection {
        append(Kind.NULL, 0);
    }

    /** Adds text that is not in the record's own bytes, such as the name of an enum's value. */
    public void addWord(byte[] utf8) throws Rejection {
        countMade(utf8.length);
        add(Kind.TEXT, utf8, 0, utf8.length);
    }

    /** How much text the record has given that is not in its own bytes: names of enums' values, and JSON. */
    public int madeBytes() {
        return (int) madeBytes;
    }

    void countMade(int bytes) throws Rejection {
        madeBytes += bytes;
        if (madeBytes > DatumJson.MAX_BYTES) {
            throw tooLong();
        }
    }

    public void addDecimal(BigDecimal value) throws Rejection {
        int node = append(Kind.BIG_DECIMAL, 0);
        objects[node] = value;
    }

    /** Adds a decimal whose unscaled value is in big-endian two's complement. */
    public void addDecimal(byte[] bytes, int from, int to, int scale) throws Rejection {
        if (to == from || to - from > MAX_DECIMAL_BYTES) {
            throw Rejection.ofRecord("a decimal has no bytes, or too many: " + (to - from));
        }
        if (to - from > Long.BYTES) {
            addDecimal(new BigDecimal(new BigInteger(bytes, from, to - from), scale));
            return;
        }
        long unscaled = bytes[from];
        for (int at = from + 1; at < to; at++) {
            unscaled = unscaled << 8 | bytes[at] & 0xFF;
        }
        add(Kind.DECIMAL, unscaled, scale);
    }

    /** Begins an array or a map, which takes the nodes that are added until it is closed. */
    public int open(Kind kind) throws Rejection {
        if (++depth > MAX_DEPTH) {
            throw tooDeep();
        }
        return append(kind, 0);
    }

    /** @param names the same array for each record of one type, so that they need to be matched to columns only once */
    public int openRecord(String[] names) throws Rejection {
        int node = open(Kind.RECORD);
        objects[node] = names;
        return node;
    }

    public void close(int node) {
        depth--;
        shapes[node] = (long) (size - node) << SPAN_SHIFT | shapes[node] & KIND_BITS;
    }

    /** Moves a node, with those inside it, down to an earlier place. Returns the place after it. */
    public int move(int node, int place) {
        int span = after(node) - node;
        System.arraycopy(shapes, node, shapes, place, span);
        System.arraycopy(numbers, node, numbers, place, span);
        System.arraycopy(objects, node, objects, place, span);
        return place + span;
    }

    /** Drops this node and all later ones. */
    public void truncate(int node) {
        size = node;
    }

    /** Takes each instant as what a clock in UTC shows. */
    public void dropZones() {
        for (int node = 0; node < size; node++) {
            if (kind(node) == Kind.INSTANT) {
                shapes[node] = shapes[node] & ~KIND_BITS | Kind.WALL_CLOCK.ordinal();
            }
        }
    }

    /** Notes a field that the record has and its schema lacks, so that it could not be read. */
    public void addUnknownField(String name) {
        if (unknownFields.size() < MAX_UNKNOWN_FIELDS) {
            unknownFields.add(name);
        }
    }

    public Set<String> unknownFields() {
        return unknownFields;
    }

    /** Those that columns have taken. */
    public NestedValues nestedValues() {
        return nestedValues;
    }

    public int size() {
        return size;
    }

    public Kind kind(int node) {
        return KINDS[(int) (shapes[node] & KIND_BITS)];
    }

    /** The node after this one and all that is inside it. */
    public int after(int node) {
        return node + ((int) shapes[node] >>> SPAN_SHIFT);
    }

    public long number(int node) {
        return numbers[node];
    }

    /** A decimal's scale, or a time's nanoseconds. */
    public int detail(int node) {
        return (int) (shapes[node] >> Integer.SIZE);
    }

    public BigDecimal bigDecimal(int node) {
        return (BigDecimal) objects[node];
    }

    public String[] names(int record) {
        return (String[]) objects[record];
    }

    /** The array that holds a node's text or bytes. */
    public byte[] bytes(int node) {
        return (byte[]) objects[node];
    }

    public int from(int node) {
        return (int) numbers[node];
    }

    public int to(int node) {
        return detail(node);
    }

    /** Appends text, bytes or a number just as it is. */
    public void copy(int node, Vector column) {
        if (column instanceof BytesVector text) {
            text.append(bytes(node), from(node), to(node));
        } else {
            ((LongVector) column).append(number(node));
        }
    }

    /** A map's key, which is text, a whole number or a boolean. */
    public String keyText(int node) {
        return switch (kind(node)) {
            case TEXT -> new String(bytes(node), from(node), to(node) - from(node), UTF_8);
            case BOOLEAN -> Boolean.toString(numbers[node] != 0);
            case BIG_DECIMAL -> bigDecimal(node).toString();
            default -> Long.toString(numbers[node]);
        };
    }

    private int append(Kind kind, int detail) throws Rejection {
        if (size == shapes.length) {
            if (size == MAX_NODES) {
                throw NestedValues.tooMany();
            }
            resize(Math.max(INITIAL_NODES, size * 2));
        }
        shapes[size] = (long) detail << Integer.SIZE | 1 << SPAN_SHIFT | kind.ordinal();
        return size++;
    }

    private void resize(int nodes) {
        shapes = Arrays.copyOf(shapes, nodes);
        numbers = Arrays.copyOf(numbers, nodes);
        objects = Arrays.copyOf(objects, nodes);
    }
}
