package dev.weir.e2e.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Weir's own jars in the distribution that is on the class path. It finds classes whatever their package. */
final class Build {
    private final Map<String, String> classFiles = new TreeMap<>();
    private final StringBuilder metadata = new StringBuilder();

    Build(Path distribution) throws IOException {
        for (String directory : List.of("lib", "sql", "console")) {
            try (Stream<Path> files = Files.list(distribution.resolve(directory))) {
                for (Path jar : files.filter(
                                file -> file.getFileName().toString().startsWith("weir-"))
                        .toList()) {
                    read(jar);
                }
            }
        }
    }

    /** The manifests and the service files. */
    String metadata() {
        return metadata.toString();
    }

    /** The classes that refer to a type, given as a class file spells it, such as {@code java/util/List}. */
    List<Class<?>> classesUsing(String type) {
        return classFiles.keySet().stream()
                .filter(name -> classFiles.get(name).contains(type))
                .<Class<?>>map(Build::load)
                .toList();
    }

    /** @param name without its package, such as {@code Outer$Inner} */
    Class<?> named(String name) {
        List<String> found = classFiles.keySet().stream()
                .filter(known -> known.endsWith("." + name))
                .toList();
        if (found.size() != 1) {
            throw new IllegalStateException(
                    "Expected one class " + name + ", but found " + found + ". If it was renamed, rename it here too.");
        }
        return load(found.get(0));
    }

    static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Build.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            throw new IllegalStateException(absent);
        }
    }

    private void read(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                String content = new String(zip.getInputStream(entry).readAllBytes(), ISO_8859_1);
                if (entry.getName().endsWith(".class")) {
                    classFiles.put(entry.getName().replaceFirst("\\.class$", "").replace('/', '.'), content);
                } else if (entry.getName().matches("META-INF/(MANIFEST.MF|services/.+)")) {
                    metadata.append(content).append('\n');
                }
            }
        }
    }
}
