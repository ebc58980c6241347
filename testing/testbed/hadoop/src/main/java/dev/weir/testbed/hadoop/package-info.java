/** Servers that are called as the sandbox's are: {@code DIRECTORY PORT [key=value...]}, until standard input ends. */
@NullMarked
package dev.weir.testbed.hadoop;

import org.jspecify.annotations.NullMarked;
