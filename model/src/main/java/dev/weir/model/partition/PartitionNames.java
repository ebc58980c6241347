package dev.weir.model.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.utils.FileUtils;

/** Hive's way of putting any value in a path. */
public final class PartitionNames {
    /** Stands for null and for the empty string. */
    public static final String DEFAULT = "__HIVE_DEFAULT_PARTITION__";

    /** The longest name that common file systems give a directory. */
    private static final int MAX_LEVEL_BYTES = 255;
    /** The width of a partition's name in the metastore's database. */
    private static final int MAX_NAME_BYTES = 767;

    private static final Pattern KEY = Pattern.compile("(?:^|/)[^/=]*=");

    private PartitionNames() {}

    public static String level(String key, String value) {
        return key + "=" + (value.isEmpty() ? DEFAULT : FileUtils.escapePathName(value));
    }

    /** The values in a partition's name, as the metastore keeps them. */
    public static List<String> values(String partition) {
        return Arrays.stream(partition.split("/")).map(PartitionNames::value).toList();
    }

    /** A partition's name with its keys spelled as given. Their number must match. */
    public static String withKeys(String partition, List<String> keys) {
        String[] levels = partition.split("/", -1);
        return IntStream.range(0, levels.length)
                .mapToObj(i -> keys.get(i) + levels[i].substring(levels[i].indexOf('=')))
                .collect(joining("/"));
    }

    /** A partition's name as a catalog has it. */
    public static String withLowerCaseKeys(String partition) {
        return KEY.matcher(partition)
                .replaceAll(key -> Matcher.quoteReplacement(key.group().toLowerCase(Locale.ROOT)));
    }

    static String value(String level) {
        return FileUtils.unescapePathName(level.substring(level.indexOf('=') + 1));
    }

    /** Why a value cannot name a partition, if so. Committing such a partition would fail for ever, or misread. */
    public static Optional<String> objectionTo(String key, String value) {
        if (value.equals(DEFAULT)) {
            return Optional.of("readers would take it for NULL");
        }
        if (value.indexOf('\0') >= 0) {
            return Optional.of("it holds a NUL character");
        }
        if (value.endsWith(" ")) {
            return Optional.of("it ends in a space, which the metastore's database ignores");
        }
        if (level(key, value).getBytes(UTF_8).length > MAX_LEVEL_BYTES) {
            return Optional.of("the directory's name would be longer than " + MAX_LEVEL_BYTES + " bytes");
        }
        return Optional.empty();
    }

    /** Why a partition's whole name cannot be stored, if so. */
    public static Optional<String> objectionTo(String partition) {
        return partition.getBytes(UTF_8).length > MAX_NAME_BYTES
                ? Optional.of("together they are longer than " + MAX_NAME_BYTES + " bytes")
                : Optional.empty();
    }
}
