package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.Bytes;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the keys of one struct's objects to its fields. Producers tend to keep their keys in one order, so the key that
 * followed the previous one last time is tried first. Next come hash tables of the exact spellings seen so far, and
 * last the fields' names, in any case.
 */
final class Keys {
    /** The field of a key that has none. */
    static final int UNKNOWN = -1;

    /** How many spellings are remembered beyond two for each field. Further ones are read the slow way each time. */
    private static final int SPARE_SPELLINGS = 500;

    private static final int LONGEST_REMEMBERED = 256;

    /** One spelling of a key. */
    static final class Key {
        /** With its quotes and colon. */
        private final byte[] spelling;

        private final Literal literal;

        private final int field;
        private final Member.@Nullable OfField onlyField;
        private final UnknownKeys.@Nullable Count count;
        private @Nullable Key follower;

        private Key(byte[] spelling, int field, Member.@Nullable OfField onlyField, UnknownKeys.@Nullable Count count) {
            this.spelling = spelling;
            this.literal = new Literal(spelling);
            this.onlyField = onlyField;
            this.field = field;
            this.count = count;
        }

        int field() {
            return field;
        }

        /** Null unless its value goes into one field. */
        Member.@Nullable OfField onlyField() {
            return onlyField;
        }

        /** With its quotes and colon. */
        int length() {
            return literal.length();
        }

        /** Whether it stands here, with something after it. */
        private boolean isAt(byte[] bytes, int at, int end) {
            return end - at > literal.length() && literal.isAt(bytes, at);
        }

        @Override
        public String toString() {
            return new String(spelling, 0, spelling.length - 1, UTF_8);
        }
    }

    private final Map<String, Integer> fieldsByName = new HashMap<>();
    private final String prefix;
    private final UnknownKeys unknownKeys;
    private final Key start = new Key(new byte[0], UNKNOWN, null, null);
    private final @Nullable Key[] table;
    private final Member[] members;
    /** Of the keys in {@link #table}, the last that was read for each {@link #beginning}. */
    private final @Nullable Key[] byBeginning;

    private int freeSlots;

    /** The keys of the types of record that a datum has had here, by their names. */
    private final IdentityHashMap<String[], Key[]> ofRecords = new IdentityHashMap<>();

    private String[] lastNames = {};
    private Key[] lastKeys = {};

    Keys(List<String> names, Member[] members, String prefix, UnknownKeys unknownKeys) {
        this.members = members;
        names.forEach(name -> fieldsByName.put(name, fieldsByName.size()));
        this.prefix = prefix;
        this.unknownKeys = unknownKeys;
        this.freeSlots = 2 * fieldsByName.size() + SPARE_SPELLINGS;
        this.table = new Key[Integer.highestOneBit(freeSlots) * 4];
        this.byBeginning = new Key[table.length];
    }

    /** The placeholder to pass as the previous key of an object's first key. */
    Key start() {
        return start;
    }

    /** The field that takes a key, or {@link #UNKNOWN}. */
    int fieldOf(String name) {
        return fieldsByName.getOrDefault(name.toLowerCase(Locale.ROOT), UNKNOWN);
    }

    /** What the names of unknown keys begin with. */
    String prefix() {
        return prefix;
    }

    void countUnknown(Key key) {
        unknownKeys.increment(key.count);
    }

    /** The keys of a datum's record. */
    Key[] of(String[] names) {
        if (names != lastNames) {
            if (ofRecords.size() > SPARE_SPELLINGS) {
                ofRecords.clear();
            }
            lastKeys = ofRecords.computeIfAbsent(
                    names, absent -> Stream.of(names).map(this::of).toArray(Key[]::new));
            lastNames = names;
        }
        return lastKeys;
    }

    Key of(String name) {
        return learn(name, name);
    }

    /** The key whose quote is at this place, if one look finds it. {@link #read} finds any. */
    @Nullable
    Key knownAt(byte[] bytes, int at, int end, Key previous) {
        Key key = previous.follower;
        if (key != null && key.isAt(bytes, at, end)) {
            return key;
        }
        key = byBeginning[beginning(bytes, at + 1)];
        if (key == null || !key.isAt(bytes, at, end)) {
            return null;
        }
        previous.follower = key;
        return key;
    }

    /** Takes a key and its colon. */
    Key read(JsonScanner scanner, Key previous) throws Rejection {
        Key expected = previous.follower;
        if (expected != null && scanner.peek() == '"' && scanner.accept(expected.literal)) {
            return expected;
        }
        scanner.scanKey();
        Key key = find(scanner);

        previous.follower = key;
        return key;
    }

    /** A hash of the bytes before the next quote, up to 16. Keys in no order would make any branch on their length guess wrong. */
    private int beginning(byte[] bytes, int from) {
        long head = Bytes.paddedWord(bytes, from);
        long tail = Bytes.paddedWord(bytes, from + Long.BYTES);
        long headMask = beforeQuote(head);
        long tailMask = beforeQuote(tail) & (headMask >> 63); // nothing, if the head has the quote
        return Bytes.hash((head & headMask) + Long.rotateLeft(tail & tailMask, 4)) & (byBeginning.length - 1);
    }

    /** Ones over the bytes before a word's first quote, and over all of a word that has none. */
    private static long beforeQuote(long word) {
        return Long.lowestOneBit(Bytes.find(word, (byte) '"', (byte) 0)) - 1;
    }

    private Key find(JsonScanner scanner) {
        byte[] bytes = scanner.token();
        int from = scanner.tokenFrom();
        int length = scanner.tokenTo() - from;
        int mask = table.length - 1;
        int slot = Bytes.hash(bytes, from, from + length) & mask;
        for (Key key = table[slot]; key != null; key = table[slot]) {
            if (key.spelling.length == length + 3 && Bytes.equal(key.spelling, 1, bytes, from, length)) {
                byBeginning[beginning(key.spelling, 1)] = key;
                return key;
            }
            slot = (slot + 1) & mask;
        }
        Key key = learn(scanner.tokenText(), scanner.keyName());
        if (freeSlots > 0 && length <= LONGEST_REMEMBERED) {
            freeSlots--;
            table[slot] = key;
            byBeginning[beginning(key.spelling, 1)] = key;
        }
        return key;
    }

    private Key learn(String spelled, String name) {
        int field = fieldOf(name);
        return new Key(
                ("\"" + spelled + "\":").getBytes(UTF_8),
                field,
                field != UNKNOWN && members[field] instanceof Member.OfField only ? only : null,
                field == UNKNOWN ? unknownKeys.count(prefix + name) : null);
    }
}
