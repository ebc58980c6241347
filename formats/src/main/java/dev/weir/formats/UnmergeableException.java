package dev.weir.formats;

import java.io.IOException;

/** A file is sound, but holds something that a merge would change or lose. */
public final class UnmergeableException extends IOException {
    private static final long serialVersionUID = 1L;

    public UnmergeableException(String reason) {
        super(reason);
    }
}
