package dev.weir.model;

import static java.util.Objects.requireNonNull;

import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user: what is wrong, where, and what to do. It needs no stack trace. */
public class WeirException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Whose fault it is, which decides the exit status and whether trying again can help. */
    public enum Kind {
        /** The stored data, or a check of it, is wrong. */
        DATA(1),
        /** The call or the pipeline file is wrong. */
        USAGE(2),
        /** Something that Weir needs did not answer. */
        UNAVAILABLE(3);

        private final int exitStatus;

        Kind(int exitStatus) {
            this.exitStatus = exitStatus;
        }

        public int exitStatus() {
            return exitStatus;
        }
    }

    private final Kind kind;

    protected WeirException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public static WeirException data(String message) {
        return new WeirException(Kind.DATA, message, null);
    }

    public static WeirException usage(String message) {
        return new WeirException(Kind.USAGE, message, null);
    }

    public static WeirException unavailable(String message, @Nullable Throwable cause) {
        return new WeirException(Kind.UNAVAILABLE, message, cause);
    }

    /** The failure itself if it is written for the user, or else its innermost message. */
    public static WeirException of(Throwable failure) {
        return failure instanceof WeirException known ? known : unavailable(rootMessage(failure), failure);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    public Kind kind() {
        return kind;
    }

    /** The first line of the innermost cause, which is where libraries say what really happened. */
    public static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = root.getMessage();
        if (message == null || message.isBlank()) {
            return root.getClass().getSimpleName();
        }
        String firstLine = message.lines().findFirst().orElse(message);
        // These carry only a path, and say what happened to it in their name.
        return root instanceof FileSystemException ? root.getClass().getSimpleName() + ": " + firstLine : firstLine;
    }
}
