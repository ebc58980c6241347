package dev.weir.storage;

import dev.weir.model.WeirException;
import java.io.IOException;

/** A failure of a {@link Storage}, whose message says where it happened. */
public final class StorageException extends IOException {
    private static final long serialVersionUID = 1L;

    /** The failure is suppressed and is not the cause, since users are shown the message of the innermost cause. */
    StorageException(String where, Throwable failure) {
        super(where + ": " + WeirException.rootMessage(failure));
        addSuppressed(failure);
    }
}
