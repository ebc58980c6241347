package dev.weir.sql.script;

import dev.weir.model.WeirException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Cuts a script at the semicolons that are outside quotes, comments and statement sets, and fills in its variables. */
final class Splitter {
    static final String TYPOGRAPHIC_QUOTES = "‘’‚“”„´＇＂";

    private static final String WIDE_PUNCTUATION = "；，（）＝";
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$)?\\{([A-Za-z_][A-Za-z0-9_]*)}");
    private static final Pattern SECRET = Pattern.compile("(?i)PASS|PWD.|.PWD|SECRET|TOKEN|KEY|JAAS|CREDENTIAL");
    private static final Pattern OPENS_SET =
            Pattern.compile("(?is)\\s*(BEGIN\\s+STATEMENT\\s+SET|(.*\\s)?STATEMENT\\s+SET\\s+BEGIN\\b.*)\\s*");
    private static final char NO_QUOTE = 0;

    private final String name;
    private final String script;
    private final Map<String, String> environment;
    private final List<Statement> statements = new ArrayList<>();
    private final Set<String> secrets = new HashSet<>();
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder skeleton = new StringBuilder();
    private int at;
    private int start = -1;

    /** In Hive's dialect a backslash escapes, and double quotes make a string. */
    private boolean isHive;

    Splitter(String name, String script, Map<String, String> environment) {
        this.name = name;
        this.script = script;
        this.environment = environment;
    }

    List<Statement> split() {
        while (at < script.length()) {
            char next = script.charAt(at);
            if (script.startsWith("--", at)) {
                blankTo(script.indexOf('\n', at) < 0 ? script.length() : script.indexOf('\n', at));
            } else if (script.startsWith("/*", at) && !script.startsWith("/*+", at)) {
                if (script.indexOf("*/", at + 2) < 0) {
                    throw error(at, "the comment that begins here is never closed");
                }
                blankTo(script.indexOf("*/", at + 2) + 2);
            } else if (Character.isWhitespace(next) || Character.isSpaceChar(next) || next == '\u200B') {
                blankTo(at + 1);
            } else if (next == ';') {
                semicolon();
            } else {
                start = start < 0 ? at : start;
                code(next);
            }
        }
        if (isInSet()) {
            throw error(start, "the statement set that begins here has no END");
        }
        endStatement();
        return statements;
    }

    Set<String> secrets() {
        return secrets;
    }

    private void code(char next) {
        if (TYPOGRAPHIC_QUOTES.indexOf(next) >= 0) {
            throw error(
                    at,
                    next + " is a typographic quote, as text from a web page may have. Type a plain ' in its place");
        }
        if (WIDE_PUNCTUATION.indexOf(next) >= 0) {
            throw error(
                    at,
                    next + " is a full-width character. Type a plain "
                            + Normalizer.normalize(String.valueOf(next), Normalizer.Form.NFKC) + " in its place");
        }
        if (next == '\'' || next == '`' || next == '"') {
            quoted(next);
        } else {
            append(takeVariable(NO_QUOTE).orElseGet(() -> take(1)));
        }
    }

    /** A doubled quote is read as two strings side by side, which comes to the same. */
    private void quoted(char quote) {
        int opening = at++;
        text.append(quote);
        while (at < script.length() && script.charAt(at) != quote) {
            int length = isHive && quote != '`' && script.charAt(at) == '\\' ? 2 : 1;
            text.append(takeVariable(quote).orElseGet(() -> take(length)));
        }
        if (at++ == script.length()) {
            int typographic = StringUtils.indexOfAny(script.substring(start), TYPOGRAPHIC_QUOTES);
            throw typographic < 0
                    ? error(opening, "a quote here or before is never closed")
                    : error(
                            start + typographic,
                            "a quote is never closed, and this line has a typographic one. Type a plain ' in its place");
        }
        text.append(quote);
        skeleton.append(quote).append(quote);
    }

    private String take(int length) {
        int from = at;
        at = Math.min(script.length(), at + length);
        return script.substring(from, at);
    }

    /** A value stays one value: it is escaped inside quotes, and must be a plain word outside them. */
    private Optional<String> takeVariable(char quote) {
        Matcher variable = script.charAt(at) == '$' ? VARIABLE.matcher(script).region(at, script.length()) : null;
        if (variable == null || !variable.lookingAt()) {
            return Optional.empty();
        }
        at = variable.end();
        String key = variable.group(2);
        if (variable.group(1) != null) {
            return Optional.of("${" + key + "}");
        }
        String value = environment.get(key);
        if (value == null) {
            throw error(
                    at, "the environment variable " + key + " is not set. For the text itself, write $${" + key + "}");
        }
        if (quote == NO_QUOTE && !value.matches("[\\w.]+")) {
            throw error(at, key + " is not a plain name or number, so put quotes around ${" + key + "}");
        }
        String escaped = isHive && quote != '`'
                ? value.replace("\\", "\\\\").replace(String.valueOf(quote), "\\" + quote)
                : value.replace(String.valueOf(quote), String.valueOf(quote).repeat(2));
        if (SECRET.matcher(key).find() && !value.isEmpty()) {
            secrets.addAll(List.of(value, escaped));
        }
        return Optional.of(escaped);
    }

    private void semicolon() {
        at++;
        if (!isInSet()) {
            endStatement();
        } else if (skeleton.toString().strip().matches("(?i)BEGIN\\s+STATEMENT\\s+SET")) {
            // The spelling of Flink's own client.
            text.replace(
                    0,
                    text.length(),
                    "EXECUTE STATEMENT SET BEGIN "
                            + text.toString().stripLeading().replaceAll("[^\n]", ""));
            skeleton.replace(0, skeleton.length(), text.toString());
        } else {
            append(";");
        }
    }

    private boolean isInSet() {
        return OPENS_SET.matcher(skeleton).matches()
                && !skeleton.substring(skeleton.lastIndexOf(";") + 1).strip().equalsIgnoreCase("END");
    }

    private void endStatement() {
        if (start >= 0) {
            Statement statement = new Statement(
                    lineOf(start), text.toString().strip(), skeleton.toString().strip());
            statements.add(statement);
            statement
                    .setting()
                    .filter(option -> option.getKey().equals("table.sql-dialect"))
                    .ifPresent(option -> isHive = option.getValue().equalsIgnoreCase("hive"));
            isHive &= !statement.is("RESET") && !statement.resetting().equals(Optional.of("table.sql-dialect"));
        }
        text.setLength(0);
        skeleton.setLength(0);
        start = -1;
    }

    private void blankTo(int end) {
        for (; at < end; at++) {
            append(script.charAt(at) == '\n' ? "\n" : " ");
        }
    }

    private void append(String code) {
        text.append(code);
        skeleton.append(code);
    }

    private int lineOf(int position) {
        return 1 + StringUtils.countMatches(script.substring(0, position), '\n');
    }

    private WeirException error(int position, String problem) {
        return WeirException.usage(name + ":" + lineOf(position) + ": " + problem + ".");
    }
}
