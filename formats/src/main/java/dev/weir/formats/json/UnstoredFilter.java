package dev.weir.formats.json;

import static java.util.stream.Collectors.toSet;

import dev.weir.formats.Rejection;
import dev.weir.formats.bytes.ByteSink;
import dev.weir.model.pipeline.Field;
import dev.weir.model.pipeline.Origin;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Copies JSON without the values that only columns with {@code stored: false} read. An instance serves one thread. */
final class UnstoredFilter {
    /** The values to leave out, as keys joined by dots, so that nested keys and one dotted key both match. */
    private final Set<String> paths = new HashSet<>();

    /** The paths of the objects that those values lie in. */
    private final Set<String> parents = new HashSet<>();

    UnstoredFilter(List<Field> fields) {
        Set<Origin> stored =
                fields.stream().filter(Field::isStored).map(Field::origin).collect(toSet());
        for (Field field : fields) {
            if (field.origin() instanceof Origin.Keys origin && !stored.contains(origin)) {
                String path = String.join(".", origin.keys());
                paths.add(path);
                for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
                    parents.add(path.substring(0, dot));
                }
            }
        }
    }

    boolean isEmpty() {
        return paths.isEmpty();
    }

    /**
     * Takes a key and its value, and writes {@code before} and them.
     *
     * @param prefix the path of their object and a dot, or nothing for the record itself
     * @return false if the whole value is left out, and so nothing was written
     */
    boolean copyMember(JsonScanner scanner, String prefix, char before, ByteSink out) throws Rejection {
        int from = scanner.position();
        scanner.scanKey();
        String path = prefix + scanner.keyName().toLowerCase(Locale.ROOT);
        if (paths.contains(path)) {
            scanner.scanValue();
            return false;
        }
        out.writeByte(before);
        if (!parents.contains(path) || !scanner.accept('{')) {
            scanner.scanValue();
            scanner.copy(from, out);
            return true;
        }
        scanner.copy(from, out);
        if (!scanner.accept('}')) {
            out.truncate(out.size() - 1); // the first member that is kept writes the brace again
            boolean isOpen = false;
            do {
                isOpen |= copyMember(scanner, path + ".", isOpen ? ',' : '{', out);
            } while (scanner.hasMore('}'));
            if (!isOpen) {
                out.writeByte('{');
            }
        }
        out.writeByte('}');
        return true;
    }
}
