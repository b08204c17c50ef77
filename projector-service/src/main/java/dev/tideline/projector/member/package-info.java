/** Members, their roles, their tokens' revocation and their erasure. */
@NullMarked
package dev.tideline.projector.member;

import org.jspecify.annotations.NullMarked;
