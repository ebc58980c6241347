package dev.weir.formats.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.weir.formats.Rejection;
import dev.weir.formats.datum.BinaryInput;
import dev.weir.formats.datum.Datum;
import dev.weir.formats.datum.Datum.Kind;
import dev.weir.formats.protobuf.MessagePlan.FieldPlan;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/**
 * Reads a message as Protobuf's own parsers do. Writers put fields in the order of their numbers, so it first tries to add them
 * to the datum as they come. For any other record it notes where each field stands, and then adds them in order. Of a field that
 * comes twice the last counts, and a message that comes twice is merged.
 */
final class MessageReader {
    private static final int NONE = Occurrences.NONE;

    private final BinaryInput in = new BinaryInput("Protobuf");
    private final Occurrences occurrences = new Occurrences();
    private Datum datum = new Datum();
    private boolean hasKnownField;
    private boolean isInOrder = true;

    /** Above 0 while it reads a value that a later one has replaced, and that so need not have its required fields. */
    private int discarded;

    void read(MessagePlan plan, byte[] bytes, int from, int to, Datum into) throws Rejection {
        datum = into;
        hasKnownField = false;
        discarded = 0;
        in.start(bytes, from, to);
        try {
            isInOrder = true;
            addMessage(plan, Occurrences.range(from, to), NONE);
        } catch (Rejection perhapsOfOrder) {
            isInOrder = false;
            datum.clear();
            occurrences.clear();
            addMessage(plan, Occurrences.range(from, to), NONE);
        }
        if (!hasKnownField && from < to) {
            // It would pass for a message of defaults.
            throw in.malformed("the record has none of the fields of " + plan.descriptor.getFullName()
                    + ", so another schema wrote it");
        }
    }

    BinaryInput input() {
        return in;
    }

    /** Adds a top-level field whose tag has just been taken from the {@link #input}. */
    void addNext(FieldPlan field, int tag, Datum into) throws Rejection {
        datum = into;
        addOccurrence(field, tag, WireValues.read(in, tag, 0), in.end());
    }

    void addMissing(FieldPlan field, Datum into) throws Rejection {
        datum = into;
        addField(field, NONE);
    }

    /** Adds the value that was just read, or all that follow it of a repeated field, and moves past them. */
    private void addOccurrence(FieldPlan field, int tag, long value, int end) throws Rejection {
        int resume = in.position();
        if (field.isRepeated()) {
            resume = addRun(field, tag, value, resume, end);
        } else {
            addValue(field, value);
        }
        in.moveTo(resume, end);
    }

    /** @param more the list of further parts, which are merged into it */
    private void addMessage(MessagePlan plan, long range, int more) throws Rejection {
        int node = datum.openRecord(plan.names);
        addFields(plan, range, more);
        datum.close(node);
        if (plan.wellKnown != null) {
            plan.wellKnown.replace(datum, node);
        }
    }

    private void addFields(MessagePlan plan, long range, int more) throws Rejection {
        if (isInOrder) {
            addInOrder(plan, range);
            return;
        }
        int heads = occurrences.pushHeads(plan.fields.length);
        scan(plan, heads, range);
        for (int part = more; part != NONE; part = occurrences.next(part)) {
            scan(plan, heads, occurrences.value(part));
        }
        for (FieldPlan field : plan.fields) {
            addField(field, occurrences.next(heads + field.index()));
        }
        occurrences.pop(heads);
    }

    private void addInOrder(MessagePlan plan, long range) throws Rejection {
        int end = Occurrences.to(range);
        int next = 0;
        long chosen = 0; // a bit for each oneof that has had a field
        in.moveTo(Occurrences.from(range), end);
        while (!in.isAtEnd()) {
            int tag = WireValues.tag(in);
            long value = WireValues.read(in, tag, 0);
            FieldPlan field = plan.field(tag >>> 3);
            if (field == null) {
                noteUnknown(plan, tag);
                continue;
            }
            long choice = field.oneOf() < 0 ? 0 : 1L << field.oneOf();
            if (field.index() < next
                    || (chosen & choice) != 0
                    || (field.wireType() != (tag & 7) && !isPacked(field, tag))) {
                throw Rejection.ofRecord("its fields are out of order");
            }
            hasKnownField = true;
            chosen |= choice;
            while (next < field.index()) {
                addField(plan.fields[next++], NONE);
            }
            addOccurrence(field, tag, value, end);
            next++;
        }
        while (next < plan.fields.length) {
            addField(plan.fields[next++], NONE);
        }
    }

    /** Adds a repeated field from its first value and those with the same tag that follow. Returns where they end. */
    private int addRun(FieldPlan field, int tag, long first, int afterFirst, int end) throws Rejection {
        int node = datum.open(field.mapEntry() == null ? Kind.ARRAY : Kind.MAP);
        int resume = afterFirst;
        for (long value = first; ; resume = in.position()) {
            if (isPacked(field, tag)) {
                in.moveTo(Occurrences.from(value), Occurrences.to(value));
                while (!in.isAtEnd()) {
                    addValue(field, WireValues.read(in, field.wireType(), 0));
                }
            } else {
                addElement(field, value);
            }
            in.moveTo(resume, end);
            if (in.isAtEnd() || WireValues.tag(in) != tag) {
                break;
            }
            value = WireValues.read(in, tag, 0);
        }
        close(node);
        return resume;
    }

    private static boolean isPacked(FieldPlan field, int tag) {
        return (tag & 7) == WireFormat.WIRETYPE_LENGTH_DELIMITED
                && field.descriptor().isPackable();
    }

    private void noteUnknown(MessagePlan plan, int tag) {
        datum.addUnknownField(plan.descriptor.getName() + "#" + (tag >>> 3));
    }

    private void scan(MessagePlan plan, int heads, long range) throws Rejection {
        in.moveTo(Occurrences.from(range), Occurrences.to(range));
        while (!in.isAtEnd()) {
            int tag = WireValues.tag(in);
            long value = WireValues.read(in, tag, 0);
            FieldPlan field = plan.field(tag >>> 3);
            int resume = in.position();
            if (field != null && field.wireType() == (tag & 7)) {
                note(plan, heads, field, value);
            } else if (field != null && isPacked(field, tag)) {
                hasKnownField = true;
                in.moveTo(Occurrences.from(value), Occurrences.to(value));
                while (!in.isAtEnd()) {
                    note(plan, heads, field, WireValues.read(in, field.wireType(), 0));
                }
            } else {
                noteUnknown(plan, tag);
            }
            in.moveTo(resume, Occurrences.to(range));
        }
    }

    private void note(MessagePlan plan, int heads, FieldPlan field, long value) throws Rejection {
        hasKnownField = true;

        if (field.oneOf() >= 0) {
            dropRivals(plan, heads, field);
        }
        occurrences.add(heads + field.index(), value);
    }

    /** The last field of a {@code oneof} clears the others. They are read all the same, as one may be malformed. */
    private void dropRivals(MessagePlan plan, int heads, FieldPlan field) throws Rejection {
        for (FieldPlan rival : plan.fields) {
            int first = occurrences.next(heads + rival.index());
            if (first != NONE && rival.oneOf() == field.oneOf() && rival.index() != field.index()) {
                int node = datum.size();
                discarded++;
                addField(rival, first);
                discarded--;
                datum.truncate(node);
                occurrences.drop(heads + rival.index());
            }
        }
    }

    private void addField(FieldPlan field, int first) throws Rejection {
        MessagePlan message = field.message();
        if (field.isRepeated()) {
            addAll(field, first);
        } else if (first == NONE) {
            addAbsent(field);
        } else if (message != null) {
            addMessage(message, occurrences.value(first), occurrences.next(first));
        } else {
            int node = datum.size();
            for (int one = first; one != NONE; one = occurrences.next(one)) {
                datum.truncate(node);
                addValue(field, occurrences.value(one));
            }
        }
    }

    private void addAbsent(FieldPlan field) throws Rejection {
        if (field.isRequired() && discarded == 0) {
            throw in.malformed(
                    "the record lacks the required field " + field.descriptor().getFullName());
        }
        if (field.isNullIfAbsent()) {
            datum.addNull();
        } else {
            addValue(
                    field,
                    field.type() == FieldDescriptor.Type.ENUM
                            ? field.descriptor()
                                    .getEnumType()
                                    .getValues()
                                    .get(0)
                                    .getNumber()
                            : 0);
        }
    }

    private void addAll(FieldPlan field, int first) throws Rejection {
        int node = datum.open(field.mapEntry() == null ? Kind.ARRAY : Kind.MAP);
        for (int one = first; one != NONE; one = occurrences.next(one)) {
            addElement(field, occurrences.value(one));
        }
        close(node);
    }

    private void addElement(FieldPlan field, long value) throws Rejection {
        MessagePlan entry = field.mapEntry();
        if (entry == null) {
            addValue(field, value);
        } else {
            addFields(entry, value, NONE);
        }
    }

    private void close(int node) {
        if (datum.kind(node) == Kind.MAP && datum.size() > node + 3) {
            keepLastOfEachKey(node);
        }
        datum.close(node);
    }

    private void keepLastOfEachKey(int map) {
        Map<String, Integer> lasts = new HashMap<>();
        int entries = 0;
        for (int key = map + 1; key < datum.size(); key = datum.after(key + 1)) {
            lasts.put(datum.keyText(key), key);
            entries++;
        }
        if (lasts.size() < entries) {
            int place = map + 1;
            for (int key : new TreeSet<>(lasts.values())) {
                place = datum.move(key + 1, datum.move(key, place));
            }
            datum.truncate(place);
        }
    }

    private void addValue(FieldPlan field, long value) throws Rejection {
        switch (field.type()) {
            case STRING -> in.addText(Occurrences.from(value), Occurrences.to(value), datum);
            case BYTES -> datum.add(Kind.BYTES, in.bytes(), Occurrences.from(value), Occurrences.to(value));
            case MESSAGE, GROUP -> addMessage(requireNonNull(field.message()), value, NONE);
            case BOOL -> datum.add(Kind.BOOLEAN, value == 0 ? 0 : 1);
            case INT32, SFIXED32 -> addInt((int) value);
            case UINT32, FIXED32 -> datum.add(Kind.LONG, Integer.toUnsignedLong((int) value));
            case SINT32 -> datum.add(Kind.LONG, (int) value >>> 1 ^ -((int) value & 1));
            case INT64, SFIXED64 -> datum.add(Kind.LONG, value);
            case SINT64 -> datum.add(Kind.LONG, value >>> 1 ^ -(value & 1));
            case UINT64, FIXED64 -> {
                if (value >= 0) {
                    datum.add(Kind.LONG, value);
                } else {
                    datum.addDecimal(new BigDecimal(Long.toUnsignedString(value)));
                }
            }
            case FLOAT -> datum.add(Kind.FLOAT, value);
            case DOUBLE -> datum.add(Kind.DOUBLE, value);
            case ENUM -> {
                byte[] name = field.enumNames().get((int) value);
                if (name == null) {
                    addInt((int) value);
                } else {
                    datum.addWord(name);
                }
            }
        }
    }

    private void addInt(int value) throws Rejection {
        datum.add(Kind.LONG, value);
    }
}
