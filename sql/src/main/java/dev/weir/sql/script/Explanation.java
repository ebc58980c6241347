package dev.weir.sql.script;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.weir.model.WeirException;
import java.net.SocketException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Turns what Flink throws into a line of the script, a cause, and where it can, what to do. */
public final class Explanation {
    private static final Pattern PLACE =
            Pattern.compile("(?i)(?:at |from |^)line (\\d+)(?:, column |:)\\d+(?: to line \\d+, column \\d+)?");
    private static final Pattern OPTIONS = Pattern.compile("(?i)\\b(?:WITH|OPTIONS)\\s*\\(([^()]*=[^()]*)\\)");
    private static final int MAX_LINES = 40;

    private Explanation() {}

    /** It has no cause, since Flink's messages may hold the script's secrets. */
    public static WeirException of(
            Script script, Statement statement, Throwable failure, WeirException.Kind usualKind) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        Optional<WeirException> known = chain.stream()
                .filter(WeirException.class::isInstance)
                .map(WeirException.class::cast)
                .findFirst();
        String all = chain.stream().map(Throwable::toString).collect(joining("\n"));
        Optional<MatchResult> place = chain.stream()
                .flatMap(
                        link -> PLACE.matcher(String.valueOf(link.getMessage())).results())
                .findFirst()
                .filter(found -> known.isEmpty()
                        && usualKind == WeirException.Kind.USAGE
                        && all.matches("(?s).*(Parse|Calcite|Validat|Semantic).*"));
        int line = statement.line()
                + place.map(found -> Integer.parseInt(found.group(1)) - 1).orElse(0);
        String cause = known.map(WeirException::getMessage)
                .orElseGet(() ->
                        cause(chain) + hint(statement, all).map("\n"::concat).orElse(""));
        String message = script.masked(script.name() + ":" + line + ": "
                + (place.isPresent()
                        ? PLACE.matcher(cause).replaceAll("").replace(" .", ".").replaceFirst("^[: ]+", "")
                        : cause));
        boolean isUnreachable =
                chain.stream().anyMatch(link -> link instanceof SocketException || link instanceof SQLException);
        return switch (known.map(WeirException::kind)
                .orElse(isUnreachable ? WeirException.Kind.UNAVAILABLE : usualKind)) {
            case DATA -> WeirException.data(message);
            case USAGE -> WeirException.usage(message);
            case UNAVAILABLE -> WeirException.unavailable(message, null);
        };
    }

    /** The innermost message. Where that is a bare one of Java's, the one around it says what was being done. */
    private static String cause(List<Throwable> chain) {
        Throwable root = chain.get(chain.size() - 1);
        String message = requireNonNullElse(root.getMessage(), "").replaceFirst("(?s)\\s*Was expecting.*", "");
        if (root.getClass().getName().startsWith("java.") && !(root instanceof SQLException)) {
            String around = chain.size() < 2
                    ? ""
                    : requireNonNullElse(chain.get(chain.size() - 2).getMessage(), "")
                            .lines()
                            .findFirst()
                            .orElse("");
            message = (around.isBlank() || around.startsWith("Recovery is suppressed") || around.contains(message)
                            ? ""
                            : StringUtils.abbreviate(around, 300) + " ")
                    + root.getClass().getSimpleName() + ": " + message;
        }
        return message.lines().filter(line -> !line.isBlank()).limit(MAX_LINES).collect(joining("\n"));
    }

    private static Optional<String> hint(Statement statement, String failures) {
        if (failures.matches("(?s).*(ClassNotFound|NoClassDefFound)\\w+: [^\n]*com[./]mysql.*")) {
            return Optional.of(
                    "MySQL's driver is under the GPL, and is not included. Give mysql-connector-j with --jar.");
        }
        if (failures.contains("Could not find any factory")) {
            return Optional.of("Check the spelling, or add the connector with --jar.");
        }
        if (failures.contains("Cannot map checkpoint/savepoint state")) {
            return Optional.of(
                    "The query has changed since its last checkpoint. To start it again without its state, use --fresh.");
        }
        if (failures.contains("Hash collision on user-specified ID \"weir-")) {
            return Optional.of("A job can write a weir table only once. Join the queries with UNION ALL.");
        }
        if (!failures.contains("Parse")) {
            return Optional.empty();
        }
        if (StringUtils.containsAny(statement.text(), Splitter.TYPOGRAPHIC_QUOTES)) {
            return Optional.of(
                    "It has typographic quotes, as text from a web page may. Where one ends a string, type a plain ' in its place.");
        }
        boolean hasBareOption = OPTIONS.matcher(statement.skeleton())
                .results()
                .flatMap(options -> Stream.of(options.group(1).split(",")))
                .anyMatch(option -> option.indexOf('=') >= 0
                        && option.indexOf('=') == option.lastIndexOf('=')
                        && !option.matches("\\s*('')+\\s*=\\s*('')+\\s*"));
        return hasBareOption
                ? Optional.of(
                        "An option needs single quotes around both its key and its value, as in 'connector' = 'kafka'.")
                : Optional.empty();
    }
}
