package dev.weir.storage;

import dev.weir.model.Location;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where everything is below a table's location. See docs/storage-format.md. */
public record TableDirectory(Location root) {
    public static final String SUCCESS = "_SUCCESS";

    /** Ends the name of a small file on its way to another name. */
    public static final String TEMPORARY = ".tmp";

    /** Keeps a staged file from a reader's glob. */
    private static final String STAGED = ".staged";

    private static final Pattern DETOUR =
            Pattern.compile("(.*)/_weir/compactions/detours/([^/]+)(/.*)?", Pattern.DOTALL);

    /** The location itself, or where a table or partition belongs that readers now find on a detour. */
    public static Location withoutDetour(Location location) {
        Matcher detour = DETOUR.matcher(location.path());
        return detour.matches()
                ? new Location(
                        location.scheme(),
                        location.authority(),
                        detour.group(1) + Objects.toString(detour.group(3), ""))
                : location;
    }

    /** The id of the plan whose detour a location is in, if any. */
    public static Optional<String> planOfDetour(Location location) {
        return Optional.of(DETOUR.matcher(location.path()))
                .filter(Matcher::matches)
                .map(detour -> detour.group(2));
    }

    public Location weir() {
        return root.resolve("_weir");
    }

    public Location ledger() {
        return weir().resolve("ledger");
    }

    public Location staging() {
        return weir().resolve("staging");
    }

    public Location compactions() {
        return weir().resolve("compactions");
    }

    public Location detours() {
        return compactions().resolve("detours");
    }

    /** Where a data file waits until it is published. It is known by its name or by the stem of that. */
    public Location staged(String fileName) {
        return staging().resolve(FileNames.stem(fileName) + STAGED);
    }

    public static boolean isStaged(Storage.Item item) {
        return item.name().endsWith(STAGED);
    }
}
