/** What one reader sees and asks for. The gateway never works out roles or modes: it follows the events. */
@NullMarked
package dev.tideline.gateway.view;

import org.jspecify.annotations.NullMarked;
