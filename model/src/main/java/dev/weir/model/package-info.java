/** Values and small tools that every other module uses. Nothing here talks to a server or a store. */
@NullMarked
package dev.weir.model;

import org.jspecify.annotations.NullMarked;
