/**
 * Puts single values into columns by the rules of docs/values.md: text through a {@link ScalarParser}, and typed values
 * through a {@link ScalarAppender}. A value is converted where its meaning is plain, and is otherwise rejected.
 */
@NullMarked
package dev.weir.formats.scalar;

import org.jspecify.annotations.NullMarked;
