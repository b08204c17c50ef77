/** Workspaces, brands, grants, and publishing into them. */
@NullMarked
package dev.tideline.projector.access;

import org.jspecify.annotations.NullMarked;
