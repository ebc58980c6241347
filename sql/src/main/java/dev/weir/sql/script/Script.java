package dev.weir.sql.script;

import static java.util.Comparator.comparing;

import dev.weir.model.WeirException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A whole script, read before any of it is run.
 *
 * @param secrets the values of those of its variables that are named like one
 */
public record Script(String name, List<Statement> statements, Set<String> secrets) {
    private static final int MAX_BYTES = 2 << 20;

    public static Script read(Path file, Map<String, String> environment) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw WeirException.usage(file + " is over 2 MB, which is too large to be a script.");
            }
            return parse(file.toString(), Files.readString(file), environment);
        } catch (CharacterCodingException otherEncoding) {
            throw notUtf8(file.toString());
        } catch (NoSuchFileException absent) {
            throw WeirException.usage("There is no script at " + file + ".");
        } catch (IOException failure) {
            throw WeirException.usage(
                    "Cannot read the script " + file + ": " + WeirException.rootMessage(failure) + ".");
        }
    }

    public static Script parse(String name, String text, Map<String, String> environment) {
        if (text.contains("\0")) {
            throw notUtf8(name);
        }
        Splitter splitter = new Splitter(name, text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n"), environment);
        List<Statement> statements = splitter.split();
        if (statements.isEmpty()) {
            throw WeirException.usage(name + " has no statement.");
        }
        return new Script(name, statements, splitter.secrets());
    }

    /** A message without this script's secrets. */
    public String masked(String message) {
        return secrets.stream()
                .sorted(comparing(String::length).reversed())
                .reduce(message, (text, secret) -> text.replace(secret, "******"));
    }

    @Override
    public String toString() {
        return name;
    }

    private static WeirException notUtf8(String name) {
        return WeirException.usage(name + " is not UTF-8 text. Save it as UTF-8.");
    }
}
